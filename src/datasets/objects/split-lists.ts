// `train.txt`, `val.txt` and `test.txt` with an image on each line, as VOC and Darknet keep them.
import { join, win32 } from 'node:path';
import { DOCUMENT_EXTENSION } from '../../documents/walk.js';
import { readText } from '../../system/files.js';
import { linesOf } from '../rows.js';
import { splitNamed, type SplitName } from '../split.js';
import { type ImageFinder, stemOf } from './images.js';

/** Each listed image's split, by its stem. One that is in two lists is held out of training. */
export async function readSplitLists(
  folder: string,
  images: ImageFinder,
): Promise<Map<string, SplitName>> {
  const splits = new Map<string, SplitName>();
  for (const name of images.list(folder).files.filter((name) => /\.txt$/i.test(name))) {
    const split = splitNamed(stemOf(name).replace(/^trainval$/i, 'train'));
    if (!split) continue;
    for (const line of linesOf(await readText(join(folder, name)))) {
      const stem = win32.basename(line.trim()).replace(DOCUMENT_EXTENSION, '');
      if (split !== 'train' || !splits.has(stem)) splits.set(stem, split);
    }
  }
  return splits;
}
