// DocBank's token files: text, a box from 0 to 1000, a colour, a font and a label on each line.
import type { Box } from '../../geometry/box.js';
import { readText } from '../../system/files.js';
import { linesOf } from '../rows.js';
import type { Role, Token } from './docbank-lines.js';
import { regionsOf } from './docbank-regions.js';
import type { LabelFormat, StatedPage } from './format.js';
import { stemOf } from './images.js';

const CLASSES = ['text', 'title', 'list', 'table', 'figure'];
const TOKEN = /^([^\t]*)((?:\t-?\d+){4})(?:\t[^\t]*){3}\t([^\t]*)\t *([a-z]+)\s*$/i;
const ROLES = new Map<string, Role>([
  ['paragraph', 'text'],
  ['abstract', 'text'],
  ['caption', 'text'],
  ['author', 'text'],
  ['date', 'text'],
  ['footer', 'text'],
  ['title', 'title'],
  ['section', 'title'],
  ['list', 'list'],
  ['reference', 'list'],
  ['table', 'table'],
  ['figure', 'figure'],
  ['equation', 'equation'],
]);

export const docbank: LabelFormat = {
  name: 'DocBank',
  hasFilePerPage: true,
  matches: (head) => ROLES.has(TOKEN.exec(linesOf(head.trimStart())[0])?.[4].toLowerCase() ?? ''),

  async read(file, images) {
    const image = images.ofPage(file, [`${stemOf(file)}_ori`, stemOf(file)]);
    const page: StatedPage = { file, image, fullScale: 1000, objects: [] };
    const tokens: Token[] = [];
    for (const [index, line] of linesOf(await readText(file)).entries()) {
      if (line.trim() === '') continue;
      const [, text, corners, font, label] = TOKEN.exec(line) ?? [];
      const role = ROLES.get(label?.toLowerCase());
      if (role) {
        const box = corners.trim().split('\t').map(Number) as Box;
        tokens.push({ text, box, font, role });
      } else {
        const cause = label
          ? `"${label}" is not a label of DocBank`
          : 'it is not a token of ten cells';
        page.fault ??= `line ${index + 1}: ${cause}: mend or remove it`;
      }
    }
    page.objects = regionsOf(tokens);
    return { pages: [page], classes: CLASSES };
  },
};
