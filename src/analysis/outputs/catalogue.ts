// The command line reads this at its start, so it imports no code.
import type { Part } from '../options.js';

export interface FormatTraits {
  extension: string;
  mediaType: string;
  /** What to compute unless the user says: all, if there is none. */
  parts?: readonly Part[];
  /** Without these, the output would be empty. */
  needs?: readonly Part[];
}

export const OUTPUT_FORMATS = [
  'json',
  'summary',
  'markdown',
  'html',
  'coco',
  'png',
  'tables',
  'fields',
] as const;

export type OutputFormat = (typeof OUTPUT_FORMATS)[number];

const TEXT = ['regions', 'words'] as const;
const JSON_TYPE = 'application/json';
const CSV_TYPE = 'text/csv';

export const FORMAT_TRAITS: Record<OutputFormat, FormatTraits> = {
  json: { extension: '.json', mediaType: JSON_TYPE },
  summary: { extension: '.txt', mediaType: 'text/plain' },
  markdown: { extension: '.md', mediaType: 'text/markdown', parts: TEXT, needs: ['words'] },
  html: { extension: '.html', mediaType: 'text/html', parts: TEXT, needs: ['words'] },
  coco: { extension: '.json', mediaType: JSON_TYPE, parts: ['regions'], needs: ['regions'] },
  png: { extension: '.png', mediaType: 'image/png', parts: ['regions'] },
  tables: { extension: '.tables.csv', mediaType: CSV_TYPE, parts: TEXT, needs: TEXT },
  fields: {
    extension: '.fields.csv',
    mediaType: CSV_TYPE,
    parts: ['entities'],
    needs: ['entities'],
  },
};

const ENDINGS: [RegExp, OutputFormat][] = [
  [/\.(md|markdown)$/i, 'markdown'],
  [/\.html?$/i, 'html'],
  [/\.png$/i, 'png'],
  [/fields\.csv$/i, 'fields'],
  [/\.csv$/i, 'tables'],
];

/** The format that a file's name asks for. */
export function formatOfName(name: string): OutputFormat {
  return ENDINGS.find(([ending]) => ending.test(name))?.[1] ?? 'json';
}
