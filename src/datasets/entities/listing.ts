import { resolve } from 'node:path';
import { openDocument } from '../../documents/open.js';
import type { OpenOptions, Word } from '../../documents/page.js';
import { clipBox, type Size } from '../../geometry/box.js';
import { transformBox } from '../../geometry/matrix.js';
import { causeOf, InputError } from '../../system/errors.js';
import { mapAhead } from '../../system/pipeline.js';
import { printable } from '../../system/text.js';
import { ImageFinder } from '../objects/images.js';
import {
  ClassNames,
  DOCUMENTS_AT_ONCE,
  type ListingOptions,
  problemOf,
} from '../objects/listing.js';
import { badBox, boxFault, labelFault, mapOnto, placeObjects } from '../objects/placement.js';
import { groupBy } from '../split.js';
import { type FieldRow, valuesOf } from './field-values.js';
import { readSet, type SetDocument } from './label-set.js';
import type { EntityDocument, EntityListing } from './labels.js';

export { holdsEntityLabels } from './label-set.js';

function checkLabels({ content, values = {} }: SetDocument): void {
  const named = [
    ...(content?.entities ?? []).map(({ label, words }) => [
      label,
      `the entity that starts with ${JSON.stringify(content?.words[words[0]].text)}`,
    ]),
    ...Object.entries(values).map(([field, [value]]) => [
      field,
      `the value ${JSON.stringify(value)}`,
    ]),
  ];
  for (const [label, name] of named) {
    const fault = labelFault(label);
    if (fault) throw new InputError(`${name} ${fault}: mend or remove it`);
  }
}

async function placeWords(words: Word[], stated: SetDocument, frame: Size): Promise<Word[]> {
  const map = await mapOnto(frame, stated);
  return words.map(({ text, box }) => {
    const placed = transformBox(box, map);
    const fault = boxFault(box, placed, frame);
    if (fault) throw badBox(box, text, fault);
    return { text, box: clipBox(placed, frame) };
  });
}

/** Throws an `InputError`, with the cause alone, at the first label that cannot be right. */
async function placeDocument(stated: SetDocument, options: OpenOptions): Promise<EntityDocument> {
  const { image, set, split, content, values, areas, areaLinks } = stated;
  const fault = image.fault ?? stated.fault;
  if (fault) throw new InputError(fault);
  checkLabels(stated);
  const placed: EntityDocument = { path: image.path, set };
  if (split) placed.split = split;
  if (values) placed.values = values;

  const document = await openDocument(image.path, options);
  try {
    const { width, height } = await document.page(1);
    const frame = { width, height };
    if (content) {
      const words = await placeWords(content.words, stated, frame);
      placed.pages = [{ page: 1, ...frame, ...content, words }];
    }
    if (areas) {
      const objects = await placeObjects({ ...stated, objects: areas }, frame);
      placed.areas = objects.map(({ label, box }) => ({ page: 1, label, box }));
      placed.areaLinks = areaLinks ?? [];
    }
  } finally {
    await document.close();
  }
  return placed;
}

function respell(document: EntityDocument, names: ClassNames): void {
  const { pages = [], areas = [], values } = document;
  for (const labelled of [...pages.flatMap(({ entities }) => entities), ...areas]) {
    labelled.label = names.spell(labelled.label);
  }
  if (!values) return;
  document.values = valuesOf(
    Object.entries(values).flatMap(([field, list]) =>
      list.map((value): FieldRow => [names.spell(field), value]),
    ),
  );
}

/**
 * Lists the documents that label files and folders describe, with boxes in each page's shown frame.
 * A document with any bad label is left out, so that a lost entity is not taught as plain text.
 */
export async function listEntities(
  data: readonly string[],
  { onProgress, ...options }: ListingOptions = {},
): Promise<EntityListing> {
  const images = new ImageFinder();
  const sets = [];
  for (const [entry] of groupBy(data, (path) => resolve(path)).values()) {
    sets.push(await readSet(entry, images));
  }
  const problems = sets.flatMap((set) => set.problems);
  const stated = sets.flatMap((set) => set.documents);
  const groups = [...groupBy(stated, ({ image }) => resolve(image.path)).values()];

  const place = async ([first, second]: SetDocument[]): Promise<EntityDocument | string> => {
    if (second && !first.image.fault) {
      const rival =
        second.file === first.file ? 'it is listed twice' : `${second.file} labels it too`;
      return problemOf(first, `${rival}: keep one`);
    }
    return placeDocument(first, options).catch((error: unknown) =>
      problemOf(first, causeOf(error)),
    );
  };
  const names = new ClassNames();
  const documents: EntityDocument[] = [];
  let done = 0;
  for await (const result of mapAhead(groups, DOCUMENTS_AT_ONCE, place)) {
    if (typeof result === 'string') problems.push(result);
    else documents.push(result);
    onProgress?.({ title: 'Reading labels', done: ++done, total: groups.length });
  }
  for (const document of documents) respell(document, names);
  return { documents, labels: names.all, problems: problems.map(printable) };
}
