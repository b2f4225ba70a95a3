// CORD's receipts: a JSON file for each, with a category and quadrilateral words for each entity.
import { z } from 'zod';
import type { Word } from '../../documents/page.js';
import { boxAround, statedSize } from '../../documents/word-files/listing.js';
import { areaOf, clipBox, type Size } from '../../geometry/box.js';
import { parseWith, readJson } from '../../system/files.js';
import { splitNamed } from '../split.js';
import type { EntityFormat } from './format.js';
import { contentOf } from './passages.js';

const UNBOUNDED = { width: Infinity, height: Infinity };

const wordSchema = z.object({
  text: z.string(),
  quad: z.object({ x1: z.number(), y1: z.number(), x3: z.number(), y3: z.number() }),
});
const schema = z.object({
  valid_line: z.array(z.object({ category: z.string().trim(), words: z.array(wordSchema) })),
  meta: z
    .object({
      split: z.string().optional(),
      image_size: z.object({ width: z.number(), height: z.number() }).optional(),
    })
    .optional(),
});

/** Receipts are photographed askew and cut off, so only a word that is wholly outside is wrong. */
function wordOf({ text, quad }: z.infer<typeof wordSchema>, size: Size = UNBOUNDED): Word {
  const box = boxAround([quad.x1, quad.y1, quad.x3, quad.y3]);
  const inside = clipBox(box, size);
  return { text, box: areaOf(inside) > 0 ? inside : box };
}

export const cord: EntityFormat = {
  name: 'CORD',
  hasFilePerDocument: true,
  matches: (head) => /^\s*\{/.test(head) && /"valid_line"\s*:\s*\[/.test(head),

  async read(file, { images }) {
    const { valid_line: lines, meta } = parseWith(schema, await readJson(file), file);
    const size = statedSize(meta?.image_size?.width, meta?.image_size?.height);
    const content = contentOf(
      lines.map(({ category, words }) => ({
        label: category,
        words: words.map((word) => wordOf(word, size)),
      })),
    );
    const split = splitNamed(meta?.split ?? '');
    return { documents: [{ file, image: images.ofPage(file), size, split, content }] };
  },
};
