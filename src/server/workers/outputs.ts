// The jobs that give a result in some format.
import type { Analyzer } from '../../analysis/analyzer.js';
import { FORMAT_TRAITS, type OutputFormat } from '../../analysis/outputs/catalogue.js';
import { blockReader } from '../../analysis/outputs/flow.js';
import { embed, render, type Keeper, type RenderOptions } from '../../analysis/outputs/render.js';
import { openWriter } from '../../analysis/outputs/writers.js';
import { documentResultSchema } from '../../analysis/result-schema.js';
import type { StreamedPage } from '../../analysis/result.js';
import type { OpenOptions } from '../../documents/page.js';
import { causeOf, InputError, UsageError } from '../../system/errors.js';
import { parseWith } from '../../system/files.js';
import type { AnalyzeQuery } from '../analyze-query.js';
import { lineOf, type DocumentJob } from './pictures.js';

export type AnalysisJob = DocumentJob & AnalyzeQuery;

/** `file` is empty, unless figures are to be cut from it. */
export interface OutputJob extends DocumentJob {
  /** A document's result as JSON, which the viewer has corrected. */
  result: Uint8Array;
  /** `blocks` is what Markdown is written from. */
  format: OutputFormat | 'blocks';
}

async function written(
  format: OutputFormat,
  pages: readonly StreamedPage[],
  options: RenderOptions,
): Promise<Buffer> {
  const parts: Buffer[] = [];
  const asBody: Keeper = ({ bytes }) => (parts.push(bytes), '');
  const keepers: Partial<Record<OutputFormat, Keeper>> = { html: embed, png: asBody };
  const writer = await openWriter(format);
  for await (const text of render(writer, pages, { ...options, keep: keepers[format] }))
    parts.push(Buffer.from(text));
  return Buffer.concat(parts);
}

export async function* analysisOf(
  { file, format, name, only, pages }: AnalysisJob,
  analyzer: Analyzer,
  opening: OpenOptions,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array, void> {
  const { parts, needs = [] } = FORMAT_TRAITS[format === 'pages' ? 'json' : format];
  if (only && !needs.every((part) => only.includes(part)))
    throw new UsageError(`the format ${format} needs ${needs.join(' and ')}: add to "only"`);
  const call = { only: only ?? parts, pages, password: opening.password, signal };
  const done: StreamedPage[] = [];
  for await (const item of analyzer.stream([file], call)) {
    if (!item.page) throw new InputError(item.error);
    if (format === 'png' && item.count > 1)
      throw new UsageError('the format png is of one page: name it, as in pages=1');
    if (format === 'pages') yield lineOf({ ...item, source: name });
    else done.push({ ...item, source: name });
  }
  if (format === 'pages') return;
  const [{ page: first }] = done;
  if (done.every(({ page }) => page.error))
    throw new InputError(`page ${first.number}: ${first.error}`);
  yield await written(format, done, { ...opening, file });
}

function pagesIn(json: Uint8Array): StreamedPage[] {
  try {
    const value: unknown = JSON.parse(new TextDecoder().decode(json));
    const result = parseWith(documentResultSchema, value, 'the result');
    if (!('pages' in result)) throw new Error('the result has no pages');
    const { source, pages } = result;
    return pages.map((page, index) => ({ source, page, index, count: pages.length }));
  } catch (error) {
    throw new UsageError(causeOf(error));
  }
}

export async function outputOf(
  { result, format, file }: OutputJob,
  opening: OpenOptions,
): Promise<Uint8Array> {
  const pages = pagesIn(result);
  if (format !== 'blocks') return written(format, pages, { ...opening, file });
  const blocksOf = blockReader();
  return lineOf(pages.flatMap((page) => blocksOf(page)));
}
