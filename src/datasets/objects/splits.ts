import { basename, dirname, extname, relative, resolve, sep } from 'node:path';
import { splitNamed, type SplitName } from '../split.js';

/** Words that go with a split's name in a folder's, as in `training_data` and `TestSet`. */
const FILLER = /^(data|dataset|set|split|images?|labels?|annotations?|obj)$/i;

const wordsOf = (name: string): string[] => name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? [];

/** A folder such as `test_scans_from_acme` is not taken for a split: nothing would be trained on. */
export function splitOfFolder(name: string): SplitName | undefined {
  const words = wordsOf(name).filter((word) => !FILLER.test(word));
  return words.length === 1 ? splitNamed(words[0].replace(/set$/i, '')) : undefined;
}

/** The one split that a file is named for, as in `instances_val2017.json`. */
export function splitOfFile(path: string): SplitName | undefined {
  const splits = new Set(wordsOf(basename(path, extname(path))).map(splitNamed));
  splits.delete(undefined);
  return splits.size === 1 ? [...splits][0] : undefined;
}

/** The split of the innermost folder of a file that is named for one, from `root` down. */
export function splitOfFolders(path: string, root: string): SplitName | undefined {
  const below = relative(root, dirname(path)).split(sep);
  if (below[0] === '..') return undefined;
  return [basename(resolve(root)), ...below].map(splitOfFolder).reverse().find(Boolean);
}
