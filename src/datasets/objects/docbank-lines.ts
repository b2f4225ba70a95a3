// Joins DocBank's tokens into lines. Lengths are in thousandths of the page's sides.
import { type Box, unionOf } from '../../geometry/box.js';
import { groupBy } from '../split.js';

export type Role = 'text' | 'title' | 'list' | 'table' | 'figure' | 'equation';

export interface Token {
  text: string;
  box: Box;
  font: string;
  role: Role;
}

export interface Line {
  text: string;
  box: Box;
  role: Role;
  /** Whether it is made of words, as opposed to symbols and numbers. */
  isProse: boolean;
}

/** The tokens at one height in one column. */
interface Row {
  band: Box;
  side: number;
  tokens: Token[];
}

/** TeX's fonts of symbols have boxes up to four lines deep, of which only the top is right. */
const MATH_FONT = /CM(SY|EX|MI|BSY)|MS[AB]M|Math|Symbol|[tp]x(sy|ex|mi)|MT(SY|EX|MI)/i;
const OPERATOR = /^(sin|cos|tan|exp|log|lim|max|min|sup|inf|det|arg)h?$/;
const HEADING = /^(references|bibliography|acknowledge?ments?|abstract)$/i;
const GUTTER_RANGE = [430, 570];
/** A wider gap parts a running head from its page number, or a formula from its own. */
const WIDEST_SPACE = 50;
/** A column's lines stay this far from the middle of the gutter. */
const LEAST_CLEARANCE = 5;
const LEAST_PROSE_SHARE = 0.2;

export const widthOf = (box: Box): number => box[2] - box[0];
export const heightOf = (box: Box): number => box[3] - box[1];
/** Negative where the boxes overlap along that axis. */
export const gapAcross = (a: Box, b: Box): number => Math.max(a[0], b[0]) - Math.min(a[2], b[2]);
export const gapDown = (a: Box, b: Box): number => Math.max(a[1], b[1]) - Math.min(a[3], b[3]);
export const boundsOf = (items: readonly { box: Box }[]): Box =>
  unionOf(items.map(({ box }) => box));

export function median(values: readonly number[]): number | undefined {
  return [...values].sort((a, b) => a - b).at(values.length >> 1);
}

function isWord({ text, font }: Token): boolean {
  if (MATH_FONT.test(font)) return false;
  const letters = /^\p{P}?(\p{L}[\p{L}'’-]+)\p{P}*$/u.exec(text)?.[1];
  return letters === undefined ? /[a-z]{5}/.test(text) : !OPERATOR.test(letters);
}

const inkOf = (tokens: readonly Token[]): number =>
  tokens.reduce((sum, { box }) => sum + widthOf(box), 0);

/** Where two columns part: the x near the middle that far fewer tokens cross than usual, or else infinity. */
function gutterOf(tokens: readonly Token[]): number {
  const crossings = new Array<number>(1001).fill(0);
  for (const { box } of tokens) for (let x = box[0] + 1; x < box[2]; x++) crossings[x]++;
  const middle = crossings.slice(...GUTTER_RANGE);
  const fewest = Math.min(...middle);
  const usual = Math.max(
    median(crossings.slice(200, 430)) ?? 0,
    median(crossings.slice(570, 800)) ?? 0,
  );
  if (usual < 8 || fewest > 0.45 * usual) return Infinity;
  // Spaces between words may line up by chance, but the gutter is the widest clear stretch.
  let [width, widest, end] = [0, 0, 0];
  for (const [x, count] of middle.entries()) {
    width = count <= fewest + 0.2 * usual ? width + 1 : 0;
    if (width > widest) [widest, end] = [width, x];
  }
  return GUTTER_RANGE[0] + end - (widest - 1) / 2;
}

/** Words set the rows' heights. Symbols and scripts then join the row that they overlap most. */
function rowsOf(tokens: readonly Token[], gutter: number): Row[] {
  const words = tokens.filter(isWord);
  const usualHeight = median(words.map(({ box }) => heightOf(box))) ?? 12;
  const symbols = tokens
    .filter((token) => !isWord(token))
    .map((token): Token => {
      const [x1, y1, x2, y2] = token.box;
      return { ...token, box: [x1, y1, x2, Math.min(y2, y1 + usualHeight)] };
    });
  const rows: Row[] = [];
  for (const token of [...words, ...symbols]) {
    const { box } = token;
    const side = Number((box[0] + box[2]) / 2 > gutter);
    let best: Row | undefined;
    let most = 0.4;
    for (const row of rows) {
      const share = -gapDown(row.band, box) / Math.min(heightOf(row.band), heightOf(box));
      if (row.side === side && share > most) [best, most] = [row, share];
    }
    if (best) best.tokens.push(token);
    else rows.push({ band: box, side, tokens: [token] });
  }
  return rows;
}

/** A row's runs of tokens, from left to right. */
function runsOf({ tokens }: Row): Token[][] {
  const runs: Token[][] = [];
  let end = -Infinity;
  for (const token of tokens.sort((a, b) => a.box[0] - b.box[0])) {
    if (token.box[0] - end > WIDEST_SPACE) runs.push([]);
    runs[runs.length - 1].push(token);
    end = Math.max(end, token.box[2]);
  }
  return runs;
}

function lineOf(tokens: readonly Token[]): Line {
  const words = tokens.filter(isWord);
  const [x1, , x2] = boundsOf(tokens);
  const [y1, y2] = [1, 3].map(
    (edge) => median((words.length > 0 ? words : tokens).map(({ box }) => box[edge])) ?? 0,
  );
  const text = tokens.map(({ text }) => text).join(' ');
  const [[first]] = [...groupBy(tokens, ({ role }) => role).values()].sort(
    (a, b) => inkOf(b) - inkOf(a),
  );
  // DocBank labels the heading of the references as one of them.
  const role = HEADING.test(text) ? 'title' : first.role;
  return {
    text,
    box: [x1, y1, x2, y2],
    role,
    isProse: inkOf(words) > LEAST_PROSE_SHARE * inkOf(tokens),
  };
}

/** The page's lines, from the top down. */
export function linesOfTokens(tokens: readonly Token[]): Line[] {
  const gutter = gutterOf(tokens);
  const rows = rowsOf(tokens, gutter);
  const [left, right] = [0, 1].map((side) =>
    rows.filter((row) => row.side === side).flatMap(runsOf),
  );
  // A title or a caption runs across the gutter, with no more than a space in it.
  const rest = new Map(right.map((run) => [run, lineOf(run).box]));
  const lines = left.map((run) => {
    const line = lineOf(run);
    const height = heightOf(line.box);
    for (const [other, box] of rest) {
      const isNext =
        gapDown(line.box, box) < -0.7 * height && gapAcross(line.box, box) <= 1.5 * height;
      const clearance = Math.min(gutter - line.box[2], box[0] - gutter);
      if (!isNext || clearance >= LEAST_CLEARANCE) continue;
      rest.delete(other);
      return lineOf([...run, ...other]);
    }
    return line;
  });
  return [...lines, ...[...rest.keys()].map(lineOf)].sort((a, b) => a.box[1] - b.box[1]);
}
