// A JSON file of fields for each document. With a file of text lines beside it, that is SROIE.
import { join, relative, sep } from 'node:path';
import type { Word } from '../../documents/page.js';
import { parseTable } from '../../documents/word-files/tables.js';
import { causeOf } from '../../system/errors.js';
import { parseWith, readJson, readText } from '../../system/files.js';
import { stemOf } from '../objects/images.js';
import { splitOfFolders } from '../objects/splits.js';
import { fieldsOf, recordSchema, valuesOf } from './field-values.js';
import type { EntityFormat, StatedDocument } from './format.js';
import { contentOf } from './passages.js';

/** Keys of what else lies beside documents: the words of OCR services, results, and drawn shapes. */
const OTHER_CONTENT =
  /"(Blocks|pages|words|shapes|annotations|textAnnotations|responses)"\s*:\s*\[\s*[{\]]|"(analyzeResult|DocumentMetadata)"\s*:/;

/** Splits may repeat a name, so the nearest file in the same split is taken. */
function nearest(file: string, others: readonly string[]): string | undefined {
  const distance = (other: string): number => relative(file, other).split(sep).length;
  const splitOf = (path: string): string | undefined =>
    splitOfFolders(path, join(file, '../../..'));
  return others
    .filter((other) => !splitOf(other) || splitOf(other) === splitOf(file))
    .sort((a, b) => distance(a) - distance(b))
    .at(0);
}

async function wordsOf(lineFile: string): Promise<Word[]> {
  return parseTable(await readText(lineFile)).pages[0].words;
}

export const fieldFiles: EntityFormat = {
  name: 'a JSON file of fields for each document (as in SROIE)',
  hasFilePerDocument: true,
  matches: (head, file, images) =>
    /^\s*\{/.test(head) && !OTHER_CONTENT.test(head) && !images.ofPage(file).fault,

  async read(file, { images, lineFiles }) {
    const record = parseWith(recordSchema, await readJson(file), file);
    const values = valuesOf(fieldsOf(record));
    const document: StatedDocument = { file, image: images.ofPage(file), values };
    const lineFile = nearest(file, lineFiles.get(stemOf(file)) ?? []);
    if (lineFile === undefined) return { documents: [document] };
    // From here on, a fault is in the lines.
    document.file = lineFile;
    try {
      document.content = contentOf([{ words: await wordsOf(lineFile) }]);
    } catch (error) {
      document.fault = causeOf(error);
    }
    return { documents: [document] };
  },
};
