// Where outputs go. Earlier results may be replaced, but a slip must not cost any other file.
import { lstat, realpath } from 'node:fs/promises';
import { basename, dirname, extname, join, relative, resolve, sep } from 'node:path';
import { fileSource } from '../../documents/source.js';
import { writeAtomically } from '../../system/atomic-write.js';
import { codeOf, UsageError } from '../../system/errors.js';
import type { Keeper } from './render.js';
import { MARK } from './writer.js';

/** How the files of each format start. */
const RESULT_STARTS = [
  /^\{"source":/,
  /^source,page,key,value,score,error\n/,
  /^"?Table (1 on page \d|missing: )/,
  new RegExp(`^(<!doctype html>\n)?<!-- ${MARK}`),
  new RegExp(`^{"info":{"description":"${MARK}`),
  new RegExp(`^(\x89PNG|\xff\xd8)[^]*${MARK}`),
];
const HEAD_BYTES = 1024;
/** A name has 255 bytes at most, and more is added to a stem. */
const STEM_BYTES = 160;

export function stemOf(path: string): string {
  const letters = [...basename(path, extname(path)).replace(/^\.+/, '')];
  while (Buffer.byteLength(letters.join('')) > STEM_BYTES) letters.pop();
  return letters.join('') || 'document';
}

/** Hands out the names of the files of one run. */
export class Destination {
  /** Folded, since names compare so on macOS and Windows. */
  private readonly claimed = new Set<string>();
  /** The last number given to each name, so that many namesakes take linear time. */
  private readonly numbers = new Map<string, number>();

  private constructor(private readonly inputs: ReadonlySet<string>) {}

  static async open(inputs: readonly string[]): Promise<Destination> {
    const real = await Promise.all(inputs.map((path) => realpath(path).catch(() => path)));
    return new Destination(new Set(real));
  }

  /** For the file that the user named, which gets no other name. */
  async check(path: string): Promise<void> {
    const obstacle = await this.obstacleAt(path);
    if (obstacle) throw new UsageError(`${path}: ${obstacle}`);
  }

  /** `stem` and `extension`, with `-2`, `-3` and so on between them if that name is taken. */
  async claim(stem: string, extension: string): Promise<string> {
    const fold = (path: string): string => resolve(path).normalize().toLowerCase();
    const wanted = fold(stem + extension);
    for (let number = (this.numbers.get(wanted) ?? 0) + 1; ; number++) {
      const path = `${stem}${number > 1 ? `-${number}` : ''}${extension}`;
      if (this.claimed.has(fold(path)) || (await this.obstacleAt(path))) continue;
      this.claimed.add(fold(path));
      this.numbers.set(wanted, number);
      return path;
    }
  }

  /** Keeps pictures as files, named by `stemFor`, and gives their paths from `output`'s folder. */
  keeper(output: string, stemFor: (source: string, page: number) => string): Keeper {
    return async ({ type, bytes }, { source, page }) => {
      const path = await this.claim(stemFor(source, page), type === 'png' ? '.png' : '.jpg');
      await writeAtomically(path, bytes);
      return relative(dirname(output), path).replaceAll(sep, '/');
    };
  }

  private async obstacleAt(path: string): Promise<string | undefined> {
    const stats = await lstat(path).catch((error: unknown) => {
      if (codeOf(error) !== 'ENOENT') throw error;
    });
    if (!stats) return undefined;
    if (!stats.isFile()) return '--out needs the name of a file or a folder';
    if (this.inputs.has(await realpath(path))) return 'it is one of the inputs: give another --out';
    const file = await fileSource(path);
    const head = (await file.read(0, HEAD_BYTES)).toString('latin1');
    await file.close();
    if (head === '' || RESULT_STARTS.some((start) => start.test(head))) return undefined;
    return 'it exists and holds no earlier results: remove it, or give another --out';
  }
}

/** The name of a page's picture in `folder`, less its extension. */
export const pageStemIn =
  (folder: string) =>
  (source: string, page: number): string =>
    join(folder, `${stemOf(source)}-page-${page}`);
