import { readdir, stat } from 'node:fs/promises';
import { basename, extname, join, resolve } from 'node:path';
import { causeOf, codeOf, InputError } from '../../system/errors.js';
import { DOCUMENT_EXTENSION } from '../walk.js';
import { NotWordFile } from './listing.js';
import { readWordFile, WordFile } from './word-file.js';

export interface WordSource {
  /** Whether every document would get the same words. */
  isForOneDocument?: boolean;
  forDocument(documentPath: string): Promise<WordFile>;
}

/** Opens what `--words` names: one word file, or a folder with one for each document. */
export async function openWordSource(fileOrFolder: string): Promise<WordSource> {
  let names: string[] | undefined;
  try {
    const isFolder = (await stat(fileOrFolder)).isDirectory();
    if (isFolder) names = await readdir(fileOrFolder, { recursive: true });
  } catch (error) {
    throw new InputError(`${fileOrFolder}: ${causeOf(error)}`, { cause: error });
  }
  if (names) return folderSource(fileOrFolder, names);
  const file = await readWordFile(fileOrFolder);
  return {
    isForOneDocument: file.listings.length === 1,
    forDocument: (path) => Promise.resolve(path).then((path) => narrow(file, path)),
  };
}

/** Names compare as on macOS and Windows, where files often come from. */
const fold = (name: string): string => name.normalize().toLowerCase();
const stemOf = (path: string): string => basename(path, extname(path));

function folderSource(folder: string, names: string[]): WordSource {
  const byStem = new Map<string, string[]>();
  // The documents themselves often lie beside their words.
  for (const name of names.sort().filter((name) => !DOCUMENT_EXTENSION.test(name))) {
    // Azure's studio saves `scan.pdf.ocr.json`.
    const stem = fold(stemOf(name)).replace(/\.ocr$/, '');
    const paths = byStem.get(stem) ?? [];
    paths.push(join(folder, name));
    byStem.set(stem, paths);
  }

  return {
    async forDocument(documentPath) {
      const stem = stemOf(documentPath);
      const paths = [basename(documentPath), stem].flatMap((name) => byStem.get(fold(name)) ?? []);
      const others: NotWordFile[] = [];
      for (const rank of byNearness([...new Set(paths)], (path) => resolve(path), documentPath)) {
        const files = await readCandidates(rank, others);
        if (files.length === 1) return narrow(files[0], documentPath);
        if (files.length > 1) {
          const list = files
            .slice(0, 3)
            .map(({ path }) => path)
            .join(', ');
          throw new InputError(
            `${folder}: ${files.length} word files match ${documentPath} (${list}): keep one, or name it`,
          );
        }
      }
      throw (
        others[0] ??
        new InputError(
          `${folder}: no word file matches ${documentPath}: add one named ${stem}, with any extension`,
        )
      );
    },
  };
}

/** Passes over namesakes that are not word files, such as labels, and puts the reason in `others`. */
async function readCandidates(paths: string[], others: NotWordFile[]): Promise<WordFile[]> {
  const files: WordFile[] = [];
  for (const path of paths) {
    try {
      files.push(await readWordFile(path));
    } catch (error) {
      if (error instanceof NotWordFile) others.push(error);
      else if (!(error instanceof InputError) || codeOf(error.cause) !== 'EISDIR') throw error;
    }
  }
  return files;
}

/** The one document of a file that holds several. */
function narrow(file: WordFile, documentPath: string): WordFile {
  if (file.listings.length === 1) return file;
  const name = fold(basename(documentPath));
  const namesakes = file.listings.filter(({ source = '' }) => partsOf(source)[0] === name);
  const [nearest = []] = byNearness(namesakes, ({ source = '' }) => source, documentPath);
  if (nearest.length === 1) return new WordFile(file.path, nearest);
  throw new InputError(
    `${file.path}: ${nearest.length || 'none'} of its ${file.listings.length} documents have the source ${documentPath}: it needs exactly one`,
  );
}

/** From the file's name up, whichever system wrote the path. */
function partsOf(path: string): string[] {
  return fold(path)
    .split(/[/\\]/)
    .filter((part) => part !== '.')
    .reverse();
}

/** Groups items by how many of the folders above them are named as the document's, most first. */
function byNearness<T>(items: T[], pathOf: (item: T) => string, documentPath: string): T[][] {
  const folders = partsOf(resolve(documentPath)).slice(1);
  const scores = items.map((item) => {
    const own = partsOf(pathOf(item)).slice(1);
    const firstDifferent = own.findIndex((folder, index) => folder !== folders[index]);
    // A path that agrees all the way beats one that agrees as far and then differs.
    return firstDifferent < 0 ? own.length + 0.5 : firstDifferent;
  });
  return [...new Set(scores)]
    .sort((a, b) => b - a)
    .map((score) => items.filter((_, index) => scores[index] === score));
}
