import { randomUUID } from 'node:crypto';
import { mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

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
