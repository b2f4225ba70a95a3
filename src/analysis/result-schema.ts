// docs/result.schema.json is made from this, and a test keeps the two alike.
import { z } from 'zod';
import type { DocumentResult } from './result.js';

const length = z.number().nonnegative();
const index = z.int().nonnegative();
const count = z.int().positive();
const score = z.number().min(0).max(1);
const [label, text] = [z.string(), z.string()];

const box = z.tuple([length, length, length, length]).meta({
  id: 'box',
  description: "[x1, y1, x2, y2] in the page's unit, from its top left as a viewer shows it.",
});

const cell = z
  .object({ row: index, column: index, rowSpan: count, columnSpan: count, box, text })
  .meta({ id: 'cell' });

const region = z
  .object({
    label,
    score: score.describe('0 for words that lie outside all that the detector found.'),
    box,
    polygons: z.array(z.array(z.tuple([z.number(), z.number()]))).optional(),
    text: text.describe('Line by line. It is there if words were asked for.').optional(),
    cells: z.array(cell).describe("A table's, row by row.").optional(),
  })
  .meta({ id: 'region' });

const entity = z
  .object({
    label,
    text,
    score,
    box,
    words: z.array(index).describe("Indices into the page's words."),
  })
  .meta({ id: 'entity' });

const field = z
  .object({
    key: text,
    value: text,
    score,
    entities: z
      .tuple([index, index])
      .describe("Its question and its answer, as indices into the page's entities.")
      .optional(),
  })
  .meta({ id: 'field' });

const number = count.describe('From 1.');

const analyzedPage = z
  .object({
    number,
    width: length,
    height: length,
    unit: z.enum(['pt', 'px']),
    class: z.object({ label, score }).optional(),
    regions: z.array(region).describe('In reading order.').optional(),
    words: z.array(z.object({ text, box })).optional(),
    entities: z.array(entity).optional(),
    fields: z.array(field).optional(),
    warning: text.describe('Why a part that was not asked for by name is missing.').optional(),
  })
  .meta({ id: 'page', description: 'Each part is there if it was asked for.' });

const failedPage = z.object({ number, error: text }).meta({ id: 'failedPage' });
const source = z.string().describe('The path as it was given.');

export const documentResultSchema = z
  .union([
    z.object({ source, pages: z.array(z.union([analyzedPage, failedPage])) }),
    z.object({ source, error: text }),
  ])
  .meta({
    title: 'Pagewise result',
    description: 'What Pagewise found in one document, or why it could not be read.',
  }) satisfies z.ZodType<DocumentResult>;

/** It allows further properties, which later releases may add. */
export function resultJsonSchema(): object {
  return z.toJSONSchema(documentResultSchema, { io: 'input' });
}
