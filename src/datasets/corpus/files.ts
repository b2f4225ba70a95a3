// The documents and shards of a corpus in a random order, found as they are needed.
import { opendir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { CLUTTER, DOCUMENT_EXTENSION, isDocument, type WalkEntry } from '../../documents/walk.js';
import { causeOf } from '../../system/errors.js';
import type { Random } from '../../tensor/random.js';
import { interleave, shuffle } from './mixing.js';
import { SHARD_EXTENSION } from './shards.js';

const NAMES_AT_ONCE = 2048;
const FOLDERS_AT_ONCE = 32;
const SHUFFLED_FILES = 8192;

/** A folder's paths, in parts. Each is sorted, so that a folder of one part reads alike on any disk. */
async function* partsOf(folder: string): AsyncGenerator<string[]> {
  const paths: string[] = [];
  for await (const { name } of await opendir(folder)) {
    if (!CLUTTER.test(name)) paths.push(join(folder, name));
    if (paths.length === NAMES_AT_ONCE) yield paths.splice(0).sort();
  }
  yield paths.sort();
}

interface Descent {
  random: Random;
  /** How many folders may be open side by side. */
  width: number;
  /** The real paths of the folders above, so that a link to one ends there. Named paths have none. */
  ancestors: string[];
}

async function* filesAmong(paths: readonly string[], descent: Descent): AsyncGenerator<WalkEntry> {
  const { random, ancestors } = descent;
  const files: WalkEntry[] = [];
  const folders: string[] = [];
  for (const path of random.shuffled(paths)) {
    const isWanted =
      ancestors.length === 0 || SHARD_EXTENSION.test(path) || DOCUMENT_EXTENSION.test(path);
    try {
      const target = await stat(path);
      if (target.isDirectory()) folders.push(path);
      else if (isWanted || (target.isFile() && (await isDocument(path)))) files.push({ path });
    } catch (error) {
      if (isWanted) files.push({ path, error: causeOf(error) });
    }
  }
  const open = Math.min(descent.width, folders.length);
  const below = { ...descent, width: Math.floor(descent.width / open) };
  yield* interleave([files, ...folders.map((folder) => filesIn(folder, below))], open + 1, random);
}

async function* filesIn(folder: string, descent: Descent): AsyncGenerator<WalkEntry> {
  try {
    const real = await realpath(folder);
    if (descent.ancestors.includes(real)) return;
    const inside = { ...descent, ancestors: [...descent.ancestors, real] };
    for await (const paths of partsOf(folder)) yield* filesAmong(paths, inside);
  } catch (error) {
    yield { path: folder, error: causeOf(error) };
  }
}

export function corpusFiles(paths: readonly string[], random: Random): AsyncGenerator<WalkEntry> {
  const files = filesAmong(paths, { random, width: FOLDERS_AT_ONCE, ancestors: [] });
  return shuffle(files, SHUFFLED_FILES, random);
}
