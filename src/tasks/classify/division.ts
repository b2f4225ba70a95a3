// Which pages of a class data set are trained on, and which validate.
import { labelKey, type ClassListing } from '../../datasets/classes/labels.js';
import { listClasses } from '../../datasets/classes/listing.js';
import { groupBy, setAside, unitsOf, type Split } from '../../datasets/split.js';
import { InputError } from '../../system/errors.js';
import { describePage } from '../labelled-pages.js';
import type { LabelledPage } from './pages.js';

const MAX_CLASSES = 2000;

/** The files to train and validate on. A test part is never opened. */
export async function listForTraining(
  data: readonly string[],
  val?: string,
): Promise<ClassListing> {
  const { files, problems } = await listClasses(data);
  const given = val === undefined ? { files: [], problems: [] } : await listClasses([val]);
  const hasPart = given.files.some(({ split }) => split === 'validation');
  const validation = given.files.filter(({ split }) => !hasPart || split === 'validation');
  const spellings = new Map(files.map(({ label }) => [labelKey(label), label]));
  if (spellings.size > MAX_CLASSES) {
    throw new InputError(
      `${data.join(', ')}: ${spellings.size} classes are over the limit of ${MAX_CLASSES}`,
    );
  }
  return {
    files: [
      // These come first: of a page that is listed twice, the first entry counts.
      ...validation.map((file) => ({
        ...file,
        label: spellings.get(labelKey(file.label)) ?? file.label,
        split: 'validation' as const,
      })),
      ...files.filter(({ split }) => split === 'validation' && val === undefined),
      ...files.filter(({ split = 'train' }) => split === 'train'),
    ],
    problems: [...problems, ...given.problems],
  };
}

function splitPages(pages: LabelledPage[], seed: number): Split<LabelledPage> {
  const validation = pages.filter(({ split }) => split === 'validation');
  if (validation.length > 0)
    return { validation, training: pages.filter(({ split }) => split !== 'validation') };
  const units = [...groupBy(pages, ({ label }) => label)].flatMap(([label, group]) =>
    unitsOf(label, group),
  );
  const split = setAside(units, seed);
  return {
    training: split.training.map(({ sample }) => sample),
    validation: split.validation.map(({ sample }) => sample),
  };
}

export type Reporter = (problem: string) => void;

/** The readable pages, parted for training and validation, and their classes. */
export function divide(
  data: readonly string[],
  pages: LabelledPage[],
  seed: number,
  onProblem: Reporter,
): Split<LabelledPage> & { labels: string[] } {
  const split = splitPages(pages, seed);
  const { training } = split;
  const labels = [...new Set(training.map(({ label }) => label))].sort();
  const validation = split.validation.filter((page) => {
    if (labels.includes(page.label)) return true;
    onProblem(`${describePage(page)}: no training page has its class, "${page.label}"`);
    return false;
  });
  if (labels.length < 2) {
    throw new InputError(
      `${data.join(', ')}: training needs pages of two classes or more, and found ${labels.length}`,
    );
  }
  if (validation.length === 0) {
    throw new InputError(
      `${data.join(', ')}: no page is left to validate on: add pages, or give --val`,
    );
  }
  return { labels, training, validation };
}
