// The pages of a labelled data set: found, checked and kept at hand for training.
import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import type { Split, SplitName } from '../datasets/split.js';
import { openDocument } from '../documents/open.js';
import type { OpenOptions, Raster } from '../documents/page.js';
import type { Turns } from '../geometry/box.js';
import { causeOf, InputError } from '../system/errors.js';
import { mapAhead } from '../system/pipeline.js';
import type { ProgressListener } from '../system/progress.js';
import { UprightPage } from './upright-page.js';

const FILES_AT_ONCE = 8;
/** Pages beyond this are decoded again whenever they are needed. */
const KEPT_BYTES = 1e9;

/** A document, or one page of it. */
interface Listed {
  path: string;
  page?: number;
}

export type OnePage<File> = File & { page: number };

export interface ReadOptions extends OpenOptions {
  onProgress?: ProgressListener;
}

export interface Visited<File, T> {
  pages: { sample: OnePage<File>; value: T }[];
  problems: string[];
  /** The files that those problems are in. */
  failed: File[];
}

/** What a data set holds. `labels` has one entry for each thing that is labelled. */
export interface Contents {
  pages: { split?: SplitName }[];
  labels: string[];
  problems: string[];
}

type Visitor<File, T> = (page: UprightPage, sample: OnePage<File>) => Promise<T>;

export function describePage({ path, page }: OnePage<Listed>): string {
  return page === 1 ? path : `${path}: page ${page}`;
}

export function nothingToScore(data: readonly string[], problems: readonly string[]): InputError {
  return new InputError(
    [data.join(', '), 'no page can be scored', ...problems.slice(0, 1)].join(': '),
  );
}

/** Names, sizes and labels, but not folders: the data may move between a run and its resumption. */
export function fingerprintOf<Page extends Listed>(
  { training, validation }: Split<Page>,
  labelsOf: (page: Page) => unknown,
): string {
  const describe = (pages: Page[]): unknown[] =>
    pages.map((page) => [basename(page.path), statSync(page.path).size, page.page, labelsOf(page)]);
  return createHash('sha256')
    .update(JSON.stringify([training, validation].map(describe)))
    .digest('hex');
}

async function visitFile<File extends Listed, T>(
  file: File,
  visit: Visitor<File, T>,
  options: OpenOptions,
): Promise<Visited<File, T>> {
  const visited: Visited<File, T> = { pages: [], problems: [], failed: [] };
  try {
    const document = await openDocument(file.path, options);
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
  return { ...visited, failed: visited.problems.length > 0 ? [file] : [] };
}

/** Calls `visit` on every listed page. A page that cannot be read is named among the problems. */
export async function visitPages<File extends Listed, T>(
  files: readonly File[],
  title: string,
  visit: Visitor<File, T>,
  { password, threads, onProgress }: ReadOptions,
): Promise<Visited<File, T>> {
  const parts: Visited<File, T>[] = [];
  for await (const part of mapAhead(files, FILES_AT_ONCE, (file) =>
    visitFile(file, visit, { password, threads }),
  )) {
    parts.push(part);
    onProgress?.({ title, done: parts.length, total: files.length });
  }
  return {
    pages: parts.flatMap((part) => part.pages),
    problems: parts.flatMap((part) => part.problems),
    failed: parts.flatMap((part) => part.failed),
  };
}

/** Upright pictures of pages. As many as fit stay in memory. */
export class PageStore {
  private readonly kept = new Map<Listed, Raster>();
  private readonly turns = new Map<Listed, Turns>();

  constructor(
    private readonly draw: (page: UprightPage) => Promise<Raster>,
    private readonly options: ReadOptions,
    private room = KEPT_BYTES,
  ) {}

  /** Reads every listed page once, and gives those that can be read, with the turns that set them upright. */
  check<File extends Listed>(files: readonly File[]): Promise<Visited<File, Turns>> {
    const keep = async (page: UprightPage, sample: Listed): Promise<Turns> => {
      const [raster, turns] = await Promise.all([this.draw(page), page.turns()]);
      this.turns.set(sample, turns);
      if (raster.data.length <= this.room) {
        this.room -= raster.data.length;
        this.kept.set(sample, raster);
      }
      return turns;
    };
    return visitPages(files, 'Checking the data', keep, this.options);
  }

  turnsOf(sample: OnePage<Listed>): Turns {
    return this.turns.get(sample) ?? 0;
  }

  async read(sample: OnePage<Listed>): Promise<Raster> {
    const kept = this.kept.get(sample);
    if (kept) return kept;
    const draw = ({ page }: UprightPage): Promise<Raster> =>
      this.draw(new UprightPage(page, this.turns.get(sample)));
    const { pages, problems } = await visitFile(sample, draw, this.options);
    if (problems.length > 0) throw new InputError(problems[0]);
    return pages[0].value;
  }
}
