// Merges DocBank's tokens into the regions that PubLayNet would mark: a paragraph, a heading, a
// whole list, a table, a figure with all its panels. Lengths are in thousandths of the page's sides.
import { areaOf, type Box, clipBox, overlapOf, unionOf } from '../../geometry/box.js';
import {
  boundsOf,
  gapAcross,
  gapDown,
  heightOf,
  type Line,
  linesOfTokens,
  median,
  type Role,
  type Token,
  widthOf,
} from './docbank-lines.js';
import type { LabelledObject } from './labels.js';

const PAGE = { width: 1000, height: 1000 };
/** The parts of one table or figure lie at most this far apart, unless a caption is between. */
const FLOAT_GAPS = { table: { across: 40, down: 20 }, figure: { across: 60, down: 60 } };
/** Smaller ones are rules, logos and glyphs that were drawn as pictures. */
const SMALLEST_FLOAT = { width: 30, height: 15 };
/** The longest step from a line to the next of its region, in the page's usual steps. */
const LONGEST_STEPS: Partial<Record<Role, number>> = { text: 1.35, title: 1.35, list: 2.6 };
const INDENT = 9;
/** A line that ends this far before the next one does is the last of its paragraph. */
const SHORTFALL = 35;
/** A line that falls this far short, at either end, breaks a paragraph even within a sentence. */
const COLUMN_SHORTFALL = 250;
const SENTENCE_END = /[.:?!□][)\]”’"]?\s*\d{0,2}$/;
const SECTION_NUMBER = /^(\d+|[A-Z]\.)[\d.]* /;
const TOP_MARGIN = 70;

/** Joins boxes until no two are near. */
function clustersOf(boxes: readonly Box[], isNear: (a: Box, b: Box) => boolean): Box[] {
  let clusters: Box[] = [];
  for (let box of boxes) {
    for (;;) {
      const near = clusters.filter((other) => isNear(box, other));
      if (near.length === 0) break;
      clusters = clusters.filter((other) => !near.includes(other));
      box = unionOf([box, ...near]);
    }
    clusters.push(box);
  }
  return clusters;
}

function floatsOf(tokens: readonly Token[], label: 'table' | 'figure'): LabelledObject[] {
  const { across, down } = FLOAT_GAPS[label];
  const captions = tokens.filter(({ text }) => /^(fig|tab)(\.|ure|le)/i.test(text));
  const isParted = (a: Box, b: Box): boolean =>
    gapDown(a, b) > 0 &&
    captions.some(
      ({ box }) =>
        box[3] > Math.min(a[3], b[3]) &&
        box[1] < Math.max(a[1], b[1]) &&
        gapAcross(box, unionOf([a, b])) < across,
    );
  const isNear = (a: Box, b: Box): boolean =>
    gapAcross(a, b) <= across && gapDown(a, b) <= down && !isParted(a, b);
  const parts = tokens.filter(({ role }) => role === label).map(({ box }) => box);
  return clustersOf(parts, isNear)
    .filter((box) => widthOf(box) >= SMALLEST_FLOAT.width && heightOf(box) >= SMALLEST_FLOAT.height)
    .map((box) => ({ label, box }));
}

/** The nearest line above each line, in its column. */
function linesAbove(lines: readonly Line[]): Map<Line, Line | undefined> {
  const above = (line: Line, index: number): Line | undefined =>
    lines
      .slice(0, index)
      .reverse()
      .find(({ box }) => gapAcross(box, line.box) < 0);
  return new Map(lines.map((line, index) => [line, above(line, index)]));
}

/** From one line of a paragraph to the next, in line heights: 1 when set solid, 2 when double. */
function usualStepOf(above: ReadonlyMap<Line, Line | undefined>): number {
  const steps = [...above].flatMap(([{ box, role }, last]) =>
    last?.role === role && !SENTENCE_END.test(last.text)
      ? [(box[3] - last.box[3]) / heightOf(box)]
      : [],
  );
  return Math.min(Math.max(median(steps.filter((step) => step < 2.4)) ?? 1, 1), 2.2);
}

function continues(block: readonly Line[], line: Line, usualStep: number): boolean {
  const last = block[block.length - 1];
  const height = Math.max(heightOf(line.box), heightOf(last.box));
  const longestStep = (LONGEST_STEPS[last.role] ?? 0) * usualStep * height;
  if (line.role !== last.role || line.box[3] - last.box[3] > longestStep) return false;
  if (line.role === 'list') return true;
  if (line.role === 'title') return !SECTION_NUMBER.test(line.text);
  if (boundsOf([...block, line])[2] - last.box[2] > COLUMN_SHORTFALL) return false;
  if (line.box[0] - last.box[0] > COLUMN_SHORTFALL) return false;
  const isIndented = line.box[0] - last.box[0] > INDENT;
  // A formula in the run of the text is flush with it, and one on display is not.
  if (!line.isProse) return !isIndented;
  if (!SENTENCE_END.test(last.text)) return true;
  return !isIndented && line.box[2] - last.box[2] < SHORTFALL;
}

/** Formulas on display, and page numbers, are in no block. */
function blocksOf(lines: readonly Line[]): Line[][] {
  const above = linesAbove(lines);
  const usualStep = usualStepOf(above);
  const blocks: Line[][] = [];
  for (const line of lines.filter(({ role }) => role in LONGEST_STEPS)) {
    const block = blocks.find((block) => block.at(-1) === above.get(line));
    if (block && continues(block, line, usualStep)) block.push(line);
    else if (line.isProse || (line.role !== 'text' && widthOf(line.box) > SHORTFALL))
      blocks.push([line]);
  }
  return blocks;
}

/** A lone line at the top of the page, in the margin or beside the page's number. */
function isRunningHead(block: readonly Line[], lines: readonly Line[]): boolean {
  const [{ box }] = block;
  if (block.length > 1 || gapDown(box, lines[0].box) >= 0) return false;
  const level = lines.filter((line) => gapDown(line.box, box) < 0);
  const isNumbered = level.some(
    ({ text, role }) => /(^| )\d+$/.test(text) || (role !== 'title' && /^\d+ /.test(text)),
  );
  return isNumbered || (box[3] < TOP_MARGIN && block[0].role === 'text');
}

export function regionsOf(listed: readonly Token[]): LabelledObject[] {
  const tokens = listed.map((token) => ({ ...token, box: clipBox(token.box, PAGE) }));
  const floats = [...floatsOf(tokens, 'figure'), ...floatsOf(tokens, 'table')];
  const isInFloat = (box: Box): boolean =>
    floats.some((float) => overlapOf(float.box, box) > areaOf(box) / 2);
  // Rules and pictures are tokens too, with names such as `##LTLine##`.
  const words = tokens.filter(
    ({ text, box }) => !text.startsWith('##LT') && areaOf(box) > 0 && !isInFloat(box),
  );
  // Rows of subscripts and limits lie between the lines, and would part them.
  const all = linesOfTokens(words);
  const isScript = ({ box, isProse }: Line): boolean =>
    !isProse && all.some((line) => line.isProse && overlapOf(line.box, box) > 0.1 * areaOf(box));
  const lines = all.filter((line) => !isScript(line));
  const blocks = blocksOf(lines).filter((block) => !isRunningHead(block, lines));
  return [...floats, ...blocks.map((block) => ({ label: block[0].role, box: boundsOf(block) }))];
}
