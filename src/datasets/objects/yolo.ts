// YOLO: a text file for each image, with a class index and fractions of the page on each line.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { causeOf, InputError } from '../../system/errors.js';
import { parseWith, readText } from '../../system/files.js';
import { linesOf } from '../rows.js';
import type { SplitName } from '../split.js';
import type { LabelFormat, StatedPage } from './format.js';
import { oncePerFolder, stemOf } from './images.js';
import type { LabelledObject } from './labels.js';
import { boxOfExtent, outlined, pointsOf } from './outline.js';
import { readSplitLists } from './split-lists.js';

const ROW = /^\s*\d+(\.0+)?([ \t]+[+-]?[\d.,]+(e[+-]?\d+)?){4,}[ \t]*([\r\n]|$)/i;
/** In the order in which they are trusted. */
const NAME_FILES = [/\.ya?ml$/i, /\.names$|^_darknet\.labels$/i, /^classes\.txt$/i];
const FOLDERS_UP = ['.', '..', '../..'];

const name = z.union([z.string().trim(), z.number().transform(String)]);
const namesSchema = z.union([z.array(name), z.record(z.string().regex(/^\d+$/), name)], {
  error: '"names" must be a list of names, or a map from indices to names',
});

interface Settings {
  file: string;
  /** By class index. */
  names: Map<number, string>;
  splits: Map<string, SplitName>;
}

/** `undefined` for a YAML file that is about something else. */
async function readNames(file: string): Promise<Map<number, string> | undefined> {
  const text = await readText(file);
  let names: unknown = linesOf(text.trim());
  if (NAME_FILES[0].test(file)) {
    if (!/\bnames["']?\s*:/.test(text)) return undefined;
    try {
      names = z.object({ names: z.unknown() }).safeParse(parse(text, { logLevel: 'error' }))
        .data?.names;
    } catch (error) {
      throw new InputError(`${file}: it is not valid YAML (${causeOf(error)})`);
    }
    if (names === undefined) return undefined;
  }
  const entries = Object.entries(parseWith(namesSchema, names, file));
  return new Map(entries.filter(([, name]) => name).map(([index, name]) => [Number(index), name]));
}

const settingsFor = oncePerFolder(async (folder, images): Promise<Settings> => {
  for (const place of FOLDERS_UP.map((up) => join(folder, up))) {
    const { files } = images.list(place);
    for (const found of NAME_FILES.flatMap((kind) => files.filter((name) => kind.test(name)))) {
      const file = join(place, found);
      const names = await readNames(file);
      if (names) return { file, names, splits: await readSplitLists(place, images) };
    }
  }
  throw new InputError(
    `${folder}: its YOLO labels have no class names: add a classes.txt with one name on each line, or a data.yaml`,
  );
});

/** The object on a line, or why there is none. */
function objectOf(line: string, { file, names }: Settings): LabelledObject | string {
  const cells = line.trim().split(/\s+/);
  // Some labelling tools write decimal commas where the system's language has them.
  const [index, ...numbers] = cells.map((cell) => Number(cell.replace(',', '.')));
  const label = names.get(index);
  if (label === undefined) return `the class ${cells[0]} is not among the ${names.size} in ${file}`;
  if (numbers.length >= 6 && numbers.length % 2 === 0) return outlined(label, [pointsOf(numbers)]);
  if (numbers.length !== 4) {
    return `it has ${numbers.length} coordinates, where a box has 4 and a polygon 3 pairs or more`;
  }
  const [x, y, width, height] = numbers;
  return { label, box: boxOfExtent([x - width / 2, y - height / 2, width, height]) };
}

export const yolo: LabelFormat = {
  name: 'YOLO',
  hasFilePerPage: true,
  matches: (head) => ROW.test(head),

  /** Every image that lies with the labelled ones is a page, whether or not it has a file. */
  async complete(files, images) {
    const listed = new Set<string>();
    const labelFolders = new Map<string, string>();
    for (const file of files) {
      await settingsFor(dirname(file), images);
      const { path, fault } = images.ofPage(file);
      if (fault) continue;
      listed.add(path);
      labelFolders.set(dirname(path), dirname(file));
    }
    const others = [...labelFolders].flatMap(([imageFolder, labelFolder]) =>
      [...images.list(imageFolder).byStem.values()]
        .filter((names) => names.length === 1 && !listed.has(join(imageFolder, names[0])))
        .map(([name]) => join(labelFolder, `${stemOf(name)}.txt`)),
    );
    return [...files, ...others];
  },

  async read(file, images) {
    const settings = await settingsFor(dirname(file), images);
    const split = settings.splits.get(stemOf(file));
    const page: StatedPage = { file, image: images.ofPage(file), fullScale: 1, objects: [], split };
    const lines = existsSync(file) ? linesOf(await readText(file)) : [];
    for (const [index, line] of lines.entries()) {
      if (line.trim() === '') continue;
      const object = objectOf(line, settings);
      if (typeof object !== 'string') page.objects.push(object);
      else page.fault ??= `line ${index + 1}: ${object}: mend or remove it`;
    }
    return { pages: [page], classes: [...settings.names.values()] };
  },
};
