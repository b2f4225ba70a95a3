import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where Pagewise keeps what it could make again. */
export function cacheFolder(): string {
  const { PAGEWISE_CACHE, XDG_CACHE_HOME } = process.env;
  return PAGEWISE_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'pagewise');
}

/** What is cached comes from a user's own models and documents, so no one else may read it. */
export async function makePrivateFolder(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
}

/** Removes the oldest of the files named as `pattern`, with any `.json` beside them, down to `bytes`. */
export async function dropOldest(folder: string, pattern: RegExp, bytes: number): Promise<void> {
  const paths = (await readdir(folder))
    .filter((name) => pattern.test(name))
    .map((name) => join(folder, name));
  const entries = await Promise.all(paths.map(async (path) => ({ path, ...(await stat(path)) })));
  let total = 0;
  for (const { path, size } of entries.sort((a, b) => b.mtimeMs - a.mtimeMs)) {
    total += size;
    if (total > bytes) await Promise.all([rm(path), rm(`${path}.json`, { force: true })]);
  }
}
