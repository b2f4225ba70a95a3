// Corrections in the formats that `train` reads. All refer to pictures of the pages: FUNSD and SROIE
// know no page numbers, and a picture needs no password.
import { stringify } from 'csv-stringify/sync';
import { formatFunsd } from '../../datasets/entities/funsd-writer.js';
import type { Word } from '../../documents/page.js';
import { clipBox, scaleBox, type Box } from '../../geometry/box.js';
import { cornersOf } from '../../geometry/polygon.js';
import { printable } from '../../system/text.js';
import type { Correction, SavedPage } from './correction.js';
import type { Lesson } from './labels.js';

/** What to give `train`, in the corrections folder. */
export const DATA_PATHS: Record<Lesson, string> = {
  class: 'classes.csv',
  regions: 'regions.json',
  entities: 'entities',
  fields: 'fields',
};

/** Contents by path. A file with none must not exist. */
export type Files = Record<string, string | undefined>;

export interface NamedPage extends SavedPage {
  /** Of the page's files. */
  stem: string;
}

export const picturePath = (stem: string): string => `images/${stem}.png`;

/** In whole pixels, and never empty, since one empty box would cost the whole page. */
function inPixels(box: Box, { correction, picture }: SavedPage): Box {
  const [x1, y1, x2, y2] = clipBox(scaleBox(box, correction, picture), picture).map(Math.round);
  const [left, top] = [Math.min(x1, picture.width - 1), Math.min(y1, picture.height - 1)];
  return [left, top, Math.max(x2, left + 1), Math.max(y2, top + 1)];
}

/** Rows that are only half filled in teach nothing. */
export function filledFields({ fields }: Correction): Correction['fields'] {
  return fields
    ?.map(({ key, value }) => ({ key: printable(key).trim(), value: value.trim() }))
    .filter(({ key, value }) => key && value);
}

/** SROIE's text runs to the end of its line, with no quotes. */
function sroieLinesOf(words: readonly Word[]): string {
  return words.map(({ text, box }) => `${cornersOf(box).join()},${printable(text)}\n`).join('');
}

/** The files that are one page's own. */
export function filesOfPage(stem: string, page?: SavedPage): Files {
  const words = page?.correction.words?.map(({ text, box }) => ({
    text,
    box: inPixels(box, page),
  }));
  const correction = words?.length ? page?.correction : undefined;
  const fields = correction && filledFields(correction);
  return {
    [`${DATA_PATHS.entities}/${stem}.json`]:
      correction?.entities && formatFunsd(words ?? [], correction.entities, correction.links ?? []),
    [`${DATA_PATHS.fields}/${stem}.txt`]: fields && sroieLinesOf(words ?? []),
    [`${DATA_PATHS.fields}/${stem}.json`]: fields && JSON.stringify({ fields }),
  };
}

/** `known` are categories too: a page was checked for them, and a new detector keeps them. */
function cocoOf(pages: readonly NamedPage[], known: readonly string[]): string {
  const regions = pages.flatMap((page, index) =>
    (page.correction.regions ?? []).map(({ label, box }) => ({
      label,
      box: inPixels(box, page),
      image: index + 1,
    })),
  );
  const labels = [...new Set([...known, ...regions.map(({ label }) => label)])];
  return JSON.stringify({
    categories: labels.map((name, index) => ({ id: index + 1, name })),
    images: pages.map(({ stem, picture }, index) => ({
      id: index + 1,
      file_name: picturePath(stem),
      ...picture,
    })),
    annotations: regions.map(({ label, box: [x1, y1, x2, y2], image }, index) => ({
      id: index + 1,
      image_id: image,
      category_id: labels.indexOf(label) + 1,
      bbox: [x1, y1, x2 - x1, y2 - y1],
      area: (x2 - x1) * (y2 - y1),
      iscrowd: 0,
    })),
  });
}

/** The files that list many pages. */
export function listsOf(pages: readonly NamedPage[], regionLabels: readonly string[]): Files {
  const classes = pages.flatMap(({ stem, correction: { class: label } }) =>
    label ? { file: picturePath(stem), label } : [],
  );
  const boxed = pages.filter(({ correction }) => correction.regions);
  return {
    [DATA_PATHS.class]: classes.length > 0 ? stringify(classes, { header: true }) : undefined,
    [DATA_PATHS.regions]: boxed.length > 0 ? cocoOf(boxed, regionLabels) : undefined,
  };
}
