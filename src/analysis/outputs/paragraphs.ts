// A detector's regions are not quite paragraphs: it joins some, and a column's end divides others.
import { gapX, gapY, widthOf } from '../../documents/layout/measures.js';
import { type Line, NARROWEST_COLUMN, sizeOf } from './sheet.js';

export interface Paragraph {
  kind: 'paragraph';
  lines: Line[];
  /** The pages of its first and last lines. */
  page: number;
  lastPage: number;
}

/** Word's bullets are private-use characters of the Symbol and Wingdings fonts. */
const BULLET = /^[•◦▪▫■●○‣⁃∙▶►➢➤◆❖\uf0a7\uf0b7\uf0d8\uf076\uf0fc] ?(?=\S)/;
/** These may also start a line by chance. The last is what OCR makes of a bullet. */
const DASH = /^[-–·¢] (?=\D)/;
const NUMBER = /^(?:■ )?([1-9]\d{0,2})[.)] (?=\S)/;
/** Markdown and HTML have no such lists, so these stay in the text. */
const LABEL = /^(\(?([a-z]|[ivx]{1,4})\)|[a-z]\.|\(\d{1,2}\)|\[\d{1,3}\]|[①-⑳*†‡]) /;
/** As in "SUMMARY: The agency proposes". */
const RUN_IN_HEAD = /^\p{Lu}[\p{Lu} ]{3,40}:/u;
/** With any closing quotes, and a footnote's number. */
const SENTENCE_END = /([.!?:;。؟]['"’”)\]]*|\D[.!?]['"’”)]*\d{1,2})$/;

export const endsSentence = ({ text }: Line): boolean => SENTENCE_END.test(text.slice(-8));
export const startsSmall = ({ text }: Line): boolean => /^\p{Ll}/u.test(text);
export const areOneSize = (a: number, b: number): boolean => Math.max(a / b, b / a) < 1.12;

/** A list item's number, if it has one, and the length of its marker. */
export function markerOf(text: string): { number?: number; length: number } | undefined {
  const match = NUMBER.exec(text) ?? BULLET.exec(text) ?? DASH.exec(text);
  if (!match) return undefined;
  return { number: match[1] ? Number(match[1]) : undefined, length: match[0].length };
}

const isMarked = ({ text }: Line): boolean => markerOf(text) !== undefined || LABEL.test(text);
const endsInMidWord = ({ text }: Line): boolean => /\S[-–/]$/.test(text);
const isIndented = (line: Line, from = 0): boolean => line.indent - from > 0.5 * line.size;

/** The next word would have fitted, so the line did not just wrap. */
function endsEarly(line: Line, next: Line): boolean {
  return line.room > next.firstWordWidth + 1.5 * line.size;
}

/** Whether a break inside a paragraph is meant, as in an address. */
export function keepsBreak(line: Line, next: Line): boolean {
  const isBelow = gapX(line.box, next.box) < 0 && next.box[1] > line.box[1];
  const isMeant = line.isUnwrapped || (endsEarly(line, next) && !startsSmall(next));
  return isBelow && isMeant && !endsInMidWord(line);
}

/** Splits the lines of one passage. */
export function paragraphsOf(lines: readonly Line[], isList: boolean): Line[][] {
  const isProse = lines.some(({ box, size }) => widthOf(box) >= NARROWEST_COLUMN * size);
  const starts = (line: Line, open: Line[]): boolean => {
    const above = open[open.length - 1];
    const isItem = isMarked(open[0]);
    if (BULLET.test(line.text)) return true;
    if (isMarked(line)) {
      const isSibling = isItem && Math.abs(line.indent - open[0].indent) < 0.5 * line.size;
      const isSameKind = isSibling && LABEL.test(line.text) === LABEL.test(open[0].text);
      if (isList || isSameKind || endsSentence(above) || endsEarly(above, line)) return true;
    }
    if (!isProse || line.isUnwrapped || startsSmall(line) || !endsSentence(above)) return false;
    const hangs = open.length === 1 && (isItem || isList);
    const isSetIn = isIndented(line, above.indent) && !hangs;
    return isSetIn || endsEarly(above, line) || RUN_IN_HEAD.test(line.text);
  };
  const paragraphs: Line[][] = [];
  for (const line of lines) {
    const open = paragraphs.at(-1);
    if (open && !starts(line, open)) open.push(line);
    else paragraphs.push([line]);
  }
  return paragraphs;
}

/** Whether `next`, which opens a passage, carries on `open`. */
export function continues(open: Paragraph, next: Paragraph, isInterrupted: boolean): boolean {
  const [last, first] = [open.lines[open.lines.length - 1], next.lines[0]];
  const isSamePage = open.lastPage === next.page;
  const [across, down] = [gapX(last.box, first.box), gapY(last.box, first.box)];
  const isSameLine = down < -0.5 * last.size && Math.abs(first.box[0] - last.box[2]) < last.size;
  if (isSamePage && isSameLine) return true;
  if (endsSentence(last) || BULLET.test(first.text) || endsEarly(last, first)) return false;
  if (!areOneSize(sizeOf(open.lines), sizeOf(next.lines))) return false;
  const isFarBelow = isSamePage && !isInterrupted && first.box[1] - last.box[3] > 2 * last.size;
  if (isFarBelow || (open.lines.length === 1 && widthOf(last.box) < 8 * last.size)) return false;
  if (startsSmall(first) && !isMarked(first)) return true;
  const isFilled =
    open.lines.length > 1 &&
    widthOf(last.box) > 10 * last.size &&
    /[\p{Ll}\p{Lo}]/u.test(last.text);
  if (isFilled && endsInMidWord(last)) return true;
  if (!isFilled || last.isUnwrapped || isMarked(first) || isIndented(first)) return false;
  const isNextLine = across < 0 && down < 0.4 * last.size;
  const isNextColumn = across > 0 && first.box[0] > last.box[0] && first.box[1] < last.box[1];
  // A line on its own at the top of a page is more likely a head or a caption.
  const isText = next.lines.length > 1 || endsSentence(first);
  return isText && (!isSamePage || isNextLine || isNextColumn || isInterrupted);
}
