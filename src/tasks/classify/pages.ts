// The pages of a labelled data set: found, checked and kept at hand for training.
import { resolve } from 'node:path';
import type { ClassListing, LabelledFile } from '../../datasets/classes/labels.js';
import { openDocument } from '../../documents/open.js';
import type { Raster } from '../../documents/page.js';
import { causeOf, InputError } from '../../system/errors.js';
import { mapAhead } from '../../system/pipeline.js';
import type { ProgressListener } from '../../system/progress.js';
import { UprightPage } from '../upright-page.js';

const FILES_AT_ONCE = 8;
/** Pages beyond this are decoded again whenever they are needed. */
const KEPT_BYTES = 1e9;

export interface LabelledPage extends LabelledFile {
  page: number;
}

export interface ReadOptions {
  password?: string;
  onProgress?: ProgressListener;
}

export interface Visited<T> {
  pages: { sample: LabelledPage; value: T }[];
  problems: string[];
}

export function describePage({ path, page }: LabelledPage): string {
  return page === 1 ? path : `${path}: page ${page}`;
}

async function visitFile<T>(
  file: LabelledFile,
  visit: (page: UprightPage, sample: LabelledPage) => Promise<T>,
  password?: string,
): Promise<Visited<T>> {
  const visited: Visited<T> = { pages: [], problems: [] };
  try {
    const document = await openDocument(file.path, { password });
    for (let page = file.page ?? 1; page <= (file.page ?? document.pageCount); page++) {
      const sample = { ...file, page };
      try {
        const value = await visit(new UprightPage(await document.page(page)), sample);
        visited.pages.push({ sample, value });
      } catch (error) {
        visited.problems.push(`${describePage(sample)}: ${causeOf(error)}`);
      }
    }
    await document.close();
  } catch (error) {
    visited.problems.push(`${file.path}: ${causeOf(error)}`);
  }
  return visited;
}

/** A page that is listed again could be trained on and scored on, or be taught two classes. */
function withoutRepeats<T>({ pages, problems }: Visited<T>): Visited<T> {
  const seen = new Map<string, LabelledPage>();
  const kept = pages.filter(({ sample }) => {
    const key = `${sample.page}:${resolve(sample.path)}`;
    const first = seen.get(key);
    if (!first) return seen.set(key, sample);
    const how = first.label === sample.label ? '' : `, as ${first.label} and as ${sample.label}`;
    problems.push(`${describePage(sample)}: it is listed more than once${how}: keep one entry`);
    return false;
  });
  return { pages: kept, problems };
}

/** Calls `visit` on every listed page. A page that cannot be read is named among the problems. */
export async function visitPages<T>(
  { files, problems }: ClassListing,
  title: string,
  visit: (page: UprightPage, sample: LabelledPage) => Promise<T>,
  { password, onProgress }: ReadOptions,
): Promise<Visited<T>> {
  const parts: Visited<T>[] = [];
  for await (const part of mapAhead(files, FILES_AT_ONCE, (file) =>
    visitFile(file, visit, password),
  )) {
    parts.push(part);
    onProgress?.({ title, done: parts.length, total: files.length });
  }
  return withoutRepeats({
    pages: parts.flatMap((part) => part.pages),
    problems: [...problems, ...parts.flatMap((part) => part.problems)],
  });
}

/** Upright pictures of pages. As many as fit stay in memory. */
export class PageStore {
  private readonly kept = new Map<LabelledPage, Raster>();

  constructor(
    private readonly longSide: number,
    private readonly options: ReadOptions,
    private room = KEPT_BYTES,
  ) {}

  /** Reads every listed page once, and gives those that can be read. */
  async check(listing: ClassListing): Promise<{ pages: LabelledPage[]; problems: string[] }> {
    const keep = async (page: UprightPage, sample: LabelledPage): Promise<void> => {
      const raster = await page.render(this.longSide);
      if (raster.data.length > this.room) return;
      this.room -= raster.data.length;
      this.kept.set(sample, raster);
    };
    const { pages, problems } = await visitPages(listing, 'Checking the data', keep, this.options);
    return { pages: pages.map(({ sample }) => sample), problems };
  }

  async read(sample: LabelledPage): Promise<Raster> {
    const kept = this.kept.get(sample);
    if (kept) return kept;
    const render = (page: UprightPage): Promise<Raster> => page.render(this.longSide);
    const { pages, problems } = await visitFile(sample, render, this.options.password);
    if (problems.length > 0) throw new InputError(problems[0]);
    return pages[0].value;
  }
}
