// Small labelled sets, and corpora that hold none of the pages on which those are validated or tested.
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import { Random } from '../src/tensor/random.js';
import { DATA, workPath } from './harness.js';

export const PRETRAINING = workPath('pretraining');
const PARTS = ['train', 'validation', 'test'] as const;
/** The classes whose pages are mostly typed, and so worth reading by OCR. */
const TYPED = /(form|specification|invoice|budget|questionnaire|memo|email|letter)$/;

export type Labelled = Record<(typeof PARTS)[number], string>;

const filesIn = (...parts: string[]): string[] =>
  readdirSync(join(DATA, ...parts))
    .sort()
    .map((name) => join(DATA, ...parts, name));

function link(file: string, folder: string): void {
  const path = join(folder, basename(file));
  mkdirSync(folder, { recursive: true });
  if (!existsSync(path)) symlinkSync(file, path);
}

/** Deals `files` into the parts of the set `name`, and gives those that a corpus may hold. */
function deal(
  name: string,
  files: string[],
  counts: number[],
  place: (file: string, folder: string) => void,
): string[] {
  const rest = new Random(0, name).shuffled(files);
  const [train] = counts.map((count, part) => {
    const own = rest.splice(0, count);
    for (const file of own) place(file, join(PRETRAINING, name, `${PARTS[part]}-part`));
    return own;
  });
  return [...train, ...rest];
}

const partsOf = (name: string): Labelled =>
  Object.fromEntries(
    PARTS.map((part) => [part, join(PRETRAINING, name, `${part}-part`)]),
  ) as Labelled;

export function layOutData(): Record<'classes' | 'tables' | 'forms', Labelled> &
  Record<'pictures' | 'texts', string> {
  const scans = filesIn('rvl_cdip').flatMap((folder) =>
    deal('classes', filesIn('rvl_cdip', basename(folder)), [8, 6, 30], (file, part) =>
      link(file, join(part, basename(folder))),
    ),
  );
  const tables = deal(
    'tables',
    filesIn('ctdar2019_modern/Images/TrainSet'),
    [60, 24, 150],
    (file, part) => {
      link(file, part);
      link(join(DATA, 'ctdar2019_modern/Annotations/TrainSet', `${parse(file).name}.xml`), part);
    },
  );
  const forms = deal('forms', filesIn('funsd/training_data/images'), [24, 16], (file, part) => {
    link(file, join(part, 'images'));
    link(
      join(DATA, 'funsd/training_data/annotations', `${parse(file).name}.json`),
      join(part, 'annotations'),
    );
  });

  const [pictures, texts] = ['pictures', 'texts'].map((name) => join(PRETRAINING, name));
  for (const file of [...scans, ...tables, ...forms, ...filesIn('unlv_tables/images')])
    link(file, pictures);
  const typed = filesIn('rvl_cdip').filter((folder) => TYPED.test(folder));
  for (const file of [
    ...typed.flatMap((folder) => filesIn('rvl_cdip', basename(folder))),
    ...forms,
  ])
    link(file, texts);
  return {
    classes: partsOf('classes'),
    tables: partsOf('tables'),
    forms: { ...partsOf('forms'), test: join(DATA, 'funsd') },
    pictures,
    texts,
  };
}
