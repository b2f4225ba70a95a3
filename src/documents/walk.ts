import type { Dirent } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { extname, sep } from 'node:path';
import { causeOf } from '../system/errors.js';
import { formatOf, SIGNATURE_BYTES } from './format.js';
import { fileSource } from './source.js';

export interface WalkEntry {
  path: string;
  /** Why the path cannot be read. */
  error?: string;
}

export const DOCUMENT_EXTENSION = /\.(pdf|png|jpe?g|jpe|jfif|tiff?|webp|bmp|gif|avif|hei[cf])$/i;
const OTHER_EXTENSION = /^\.(jsonl?|txt|xml|[ct]sv|hocr|html?|md|ya?ml|log|eml)$/i;
export const CLUTTER =
  /^(\..*|~\$.*|thumbs\.db|desktop\.ini|__MACOSX|@eaDir|\$RECYCLE\.BIN|System Volume Information|lost\+found)$/is;

/** Every named file, and the documents in every named folder, in a stable order. */
export async function* walk(paths: readonly string[]): AsyncGenerator<WalkEntry> {
  for (const path of paths) {
    let isFolder: boolean;
    try {
      isFolder = (await stat(path)).isDirectory();
    } catch (error) {
      yield { path, error: causeOf(error) };
      continue;
    }
    if (!isFolder) {
      yield { path };
      continue;
    }
    let found = false;
    for await (const entry of walkFolder(path, isDocument)) {
      found = true;
      yield entry;
    }
    if (!found) yield { path, error: 'the folder holds no PDFs or images' };
  }
}

/**
 * The wanted files in a folder, at any depth. `ancestors` holds the real paths of the folders
 * above, so that a link to one ends there.
 */
export async function* walkFolder(
  folder: string,
  isWanted: (path: string) => boolean | Promise<boolean>,
  ancestors: string[] = [],
): AsyncGenerator<WalkEntry> {
  let real: string;
  let entries: Dirent[];
  try {
    real = await realpath(folder);
    if (ancestors.includes(real)) return;
    entries = await readdir(folder, { withFileTypes: true });
  } catch (error) {
    yield { path: folder, error: causeOf(error) };
    return;
  }
  // `join` would normalise the path, which results must repeat as it was given.
  const prefix = folder.endsWith(sep) || folder.endsWith('/') ? folder : folder + sep;
  for (const entry of inNaturalOrder(entries.filter(({ name }) => !CLUTTER.test(name)))) {
    const path = prefix + entry.name;
    try {
      const target = entry.isSymbolicLink() ? await stat(path) : entry;
      if (target.isDirectory()) yield* walkFolder(path, isWanted, [...ancestors, real]);
      else if (target.isFile() && (await isWanted(path))) yield { path };
    } catch (error) {
      if (DOCUMENT_EXTENSION.test(path)) yield { path, error: causeOf(error) };
    }
  }
}

export async function isDocument(path: string): Promise<boolean> {
  if (DOCUMENT_EXTENSION.test(path)) return true;
  if (OTHER_EXTENSION.test(extname(path))) return false;
  const source = await fileSource(path);
  try {
    return formatOf(await source.read(0, SIGNATURE_BYTES)) !== undefined;
  } finally {
    await source.close();
  }
}

/** `page2` before `page10`, whatever the case. No collator: its order changes with the ICU build. */
function inNaturalOrder(entries: Dirent[]): Dirent[] {
  const compare = (a: string, b: string): number => (a < b ? -1 : Number(a > b));
  const keyOf = (name: string): string =>
    name
      .normalize()
      .toLowerCase()
      .replace(/\d+/g, (digits) => digits.padStart(32, '0'));
  return entries
    .map((entry) => ({ entry, key: keyOf(entry.name) }))
    .sort((a, b) => compare(a.key, b.key) || compare(a.entry.name, b.entry.name))
    .map(({ entry }) => entry);
}
