import { Analyzer } from '../analysis/analyzer.js';
import type { AnalyzeOptions } from '../analysis/options.js';
import { FORMAT_TRAITS, formatOfName, type OutputFormat } from '../analysis/outputs/catalogue.js';
import { Destination } from '../analysis/outputs/destination.js';
import { embed, render } from '../analysis/outputs/render.js';
import { isFolder, save } from '../analysis/outputs/save.js';
import { openWriter } from '../analysis/outputs/writers.js';
import type { StreamItem } from '../analysis/result.js';
import { walk } from '../documents/walk.js';
import { causeOf, codeOf, InputError, UsageError } from '../system/errors.js';
import { bar, complain, print, warn } from './terminal.js';

export interface AnalyzeFlags extends Omit<AnalyzeOptions, 'models'> {
  model?: string[];
  format?: OutputFormat;
  out?: string;
}

function defaultFormat(out?: string): OutputFormat {
  if (out) return isFolder(out) ? 'json' : formatOfName(out);
  return process.stdout.isTTY ? 'summary' : 'json';
}

/** What the format shows, so that no other model is run. */
function partsFor(format: OutputFormat, { only, model }: AnalyzeFlags): AnalyzeOptions['only'] {
  const { parts, needs = [] } = FORMAT_TRAITS[format];
  // A picture shows whatever a given model finds.
  if (!only) return format === 'png' && model ? undefined : parts;
  const given = only.includes('entities') ? [...only, 'words'] : only;
  const missing = needs.filter((part) => !given.includes(part));
  if (missing.length === 0) return only;
  throw new UsageError(`--format ${format} needs ${missing.join(',')}: add that to --only`);
}

async function* reported(items: AsyncIterable<StreamItem>): AsyncGenerator<StreamItem> {
  for await (const item of items) {
    const { source, page, error } = item;
    if (!page) complain(`${source}: ${error}`);
    else if (page.error) complain(`${source}: page ${page.number}: ${page.error}`);
    else if (page.warning) warn(`${source}: page ${page.number}: ${page.warning}`);
    yield item;
  }
}

async function analyzeAll(paths: string[], flags: AnalyzeFlags): Promise<void> {
  const { model: models, out, format = defaultFormat(out), ...rest } = flags;
  if (format === 'png' && !out)
    throw new UsageError('--format png writes a file for each page: add --out FOLDER/');
  const options = { ...rest, only: partsFor(format, flags), models, onProgress: bar.update };

  const inputs: string[] = [];
  if (out || format === 'markdown' || format === 'html')
    for await (const { path } of walk(paths)) inputs.push(path);
  const destination = await Destination.open(out ? inputs : []);
  if (out && !isFolder(out)) await destination.check(out);
  const settings = {
    password: flags.password,
    threads: flags.threads,
    namesDocuments: inputs.length > 1,
    onFailure: (error: Error) => complain(error.message),
  };

  const analyzer = await Analyzer.open(options);
  try {
    const items = reported(analyzer.stream(paths));
    if (out) return await save(items, { ...settings, format, out, destination });
    const writer = await openWriter(format, { ...settings, cwd: process.cwd() });
    const keep = format === 'html' ? embed : undefined;
    for await (const text of render(writer, items, { ...settings, keep })) await print(text);
  } finally {
    await analyzer.close();
  }
}

export async function runAnalyze(paths: string[], flags: AnalyzeFlags): Promise<void> {
  try {
    await analyzeAll(paths, flags);
  } catch (error) {
    throw flags.out && codeOf(error) ? new InputError(`${flags.out}: ${causeOf(error)}`) : error;
  }
}
