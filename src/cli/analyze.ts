import { existsSync, lstatSync } from 'node:fs';
import { Analyzer } from '../analysis/analyzer.js';
import { formatJsonLines, formatSummary, type Formatter } from '../analysis/formats.js';
import type { AnalyzeOptions } from '../analysis/options.js';
import { fileSource } from '../documents/source.js';
import { writeAtomically } from '../system/atomic-write.js';
import { causeOf, codeOf, InputError, UsageError } from '../system/errors.js';
import { bar, complain, print, warn } from './terminal.js';

export interface AnalyzeFlags extends Omit<AnalyzeOptions, 'models'> {
  model?: string[];
  format?: 'json' | 'summary';
  out?: string;
}

const RESULT_START = '{"source":';

/** Earlier results may be replaced, but a slip must not cost a document or anything else. */
async function checkReplaceable(out: string): Promise<void> {
  const isFolder = /[/\\]$/.test(out);
  if (!isFolder && !existsSync(out)) return;
  if (isFolder || !lstatSync(out).isFile())
    throw new UsageError(`${out}: --out needs the name of a file`);
  const file = await fileSource(out);
  const start = (await file.read(0, RESULT_START.length)).toString();
  await file.close();
  if (start !== '' && start !== RESULT_START) {
    throw new UsageError(
      `${out}: it exists and holds no earlier results: remove it, or give another --out`,
    );
  }
}

async function* results(
  analyzer: Analyzer,
  paths: string[],
  format: Formatter,
): AsyncGenerator<string> {
  for await (const item of analyzer.stream(paths)) {
    const { source, page, error } = item;
    if (!page) complain(`${source}: ${error}`);
    else if (page.error) complain(`${source}: page ${page.number}: ${page.error}`);
    else if (page.warning) warn(`${source}: page ${page.number}: ${page.warning}`);
    yield format(item);
  }
}

export async function runAnalyze(paths: string[], flags: AnalyzeFlags): Promise<void> {
  const { model, out, format = process.stdout.isTTY && !out ? 'summary' : 'json', ...rest } = flags;
  if (out) await checkReplaceable(out);
  const analyzer = await Analyzer.open({
    ...rest,
    models: model,
    onProgress: bar.update,
  });
  try {
    const texts = results(analyzer, paths, format === 'json' ? formatJsonLines : formatSummary);
    if (out) await writeAtomically(out, texts);
    else for await (const text of texts) await print(text);
  } catch (error) {
    throw out && codeOf(error) ? new InputError(`${out}: ${causeOf(error)}`) : error;
  } finally {
    await analyzer.close();
  }
}
