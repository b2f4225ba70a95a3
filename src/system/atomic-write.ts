import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

export type Contents =
  string | Uint8Array | Iterable<Uint8Array> | AsyncIterable<Uint8Array | string>;

/** Writes a file so that a kill at any moment leaves the old file or the new one, whole. */
export async function writeAtomically(path: string, contents: Contents): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const partial = `${path}.${randomUUID()}.partial`;
  const file = await open(partial, 'wx');
  try {
    await writeFile(file, contents);
    await file.sync();
    await file.close();
    await rename(partial, path);
  } catch (error) {
    await file.close();
    await rm(partial, { force: true });
    throw error;
  }
}

/** Removes what writes into `folder` left behind when they were killed. */
export async function removePartials(folder: string): Promise<void> {
  const names = await readdir(folder, { recursive: true });
  const partials = names.filter((name) => /\.[0-9a-f-]{36}\.partial$/.test(name));
  await Promise.all(partials.map((name) => rm(join(folder, name))));
}
