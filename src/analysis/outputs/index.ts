// Outputs of a result that is held whole. The command line streams through the same writers.
import type { OpenOptions } from '../../documents/page.js';
import type { DocumentResult, StreamItem } from '../result.js';
import { cocoWriter } from './coco.js';
import { fieldsWriter, tablesWriter } from './csv.js';
import { htmlWriter } from './html.js';
import { markdownWriter } from './markdown.js';
import { embed, render } from './render.js';
import type { Writer } from './writer.js';

export { FORMAT_TRAITS, OUTPUT_FORMATS, type OutputFormat } from './catalogue.js';

function itemsOf(result: DocumentResult): StreamItem[] {
  const { source, pages } = result;
  if (!pages) return [result];
  return pages.map((page, index) => ({ source, page, index, count: pages.length }));
}

function textOf(writer: Writer, result: DocumentResult): string {
  const texts = itemsOf(result)
    .flatMap((item) => writer.write(item))
    .map((piece) => (typeof piece === 'string' ? piece : piece.textWith()));
  return [writer.start, ...texts, writer.end?.()].join('');
}

/** A figure is named, with its words. */
export const toMarkdown = (result: DocumentResult): string => textOf(markdownWriter(), result);

/** A whole HTML file, in which a figure is named, with its words. */
export const toHtml = (result: DocumentResult): string => textOf(htmlWriter(), result);

/** The text of a COCO file, whose images are `source` and its pages. */
export const toCoco = (result: DocumentResult): string => textOf(cocoWriter(), result);

export const tablesToCsv = (result: DocumentResult): string => textOf(tablesWriter(), result);

export const fieldsToCsv = (result: DocumentResult): string => textOf(fieldsWriter(), result);

/** As `toHtml`, with the figures cut from `file`, the document that was analysed. */
export async function toHtmlWithFigures(
  result: DocumentResult,
  file: string | Uint8Array = result.source,
  options: OpenOptions = {},
): Promise<string> {
  let html = '';
  for await (const text of render(htmlWriter(), itemsOf(result), { ...options, file, keep: embed }))
    html += text;
  return html;
}
