// Running heads, feet and page numbers. In doubt a line stays: lost text is worse than a stray line.
import { gapX, gapY, heightOf, widthOf } from '../../documents/layout/measures.js';
import { type Passage, type Sheet, sizeOf } from './sheet.js';

/** Shares of the page, from its edge, to which numbers, heads and printer's marks keep. */
const NUMBER_MARGIN = 0.16;
const MARGIN = 0.1;
const RIM = 0.05;
const PAGE_WORD = String.raw`(?:page|pg?\.|seite|pagina|página)`;
const PAGE_NUMBER = new RegExp(
  String.raw`^[-–—[( ]*(${PAGE_WORD} ?)?(\d{1,6}|[ivx]{1,6})( ?(?:of|/|von|de|sur) ?\d+)?[-–—\]) ]*$`,
  'i',
);
const ENDS_IN_PAGE_WORD = new RegExp(String.raw`(\b${PAGE_WORD}|[|·•–—]) ?$`, 'i');
const ROMAN: Record<string, number> = { i: 1, v: 5, x: 10 };

/** A short passage that stands apart in a margin. */
export interface Marginal {
  passage: Passage;
  page: number;
  text: string;
  edge: 'top' | 'bottom' | 'side';
  /** From that edge to its far side, as a share of the page. */
  depth: number;
  /** Against the running text. */
  scale: number;
}

export function marginalsOf({ page, passages, width, height, bodySize }: Sheet): Marginal[] {
  const placed = passages.map((passage): Marginal => {
    const { box, lines } = passage;
    const text = lines.map((line) => line.text).join(' ');
    const common = { passage, page: page.number, text, scale: sizeOf(lines) / bodySize };
    if (heightOf(box) > 3 * widthOf(box) && text.length >= 4)
      return { ...common, edge: 'side', depth: Math.min(box[2], width - box[0]) / width };
    const [top, bottom] = [box[3] / height, 1 - box[1] / height];
    return { ...common, edge: top < bottom ? 'top' : 'bottom', depth: Math.min(top, bottom) };
  });
  const isOuter = ({ passage: { role, lines }, text, depth }: Marginal): boolean =>
    depth <= (PAGE_NUMBER.test(text) ? NUMBER_MARGIN : MARGIN) &&
    role !== 'table' &&
    role !== 'figure' &&
    lines.length > 0 &&
    lines.length <= 2;
  const body = placed
    .filter((own) => !isOuter(own) && (own.edge !== 'side' || own.depth > MARGIN))
    .map(({ passage }) => passage.box);
  // All that a page says is not its head.
  if (body.length === 0) return [];
  return placed.filter(isOuter).filter(({ passage: { box, lines }, edge }) => {
    const gaps = body.map((other) =>
      edge === 'side' ? Math.max(gapX(box, other), gapY(box, other)) : gapY(box, other),
    );
    return gaps.every((gap) => gap > 0.7 * sizeOf(lines));
  });
}

/** `nearby` are the marginals of the pages around it. */
export function isRunning(own: Marginal, nearby: readonly Marginal[]): boolean {
  const others = nearby.filter(({ page }) => page !== own.page);
  const match = PAGE_NUMBER.exec(own.text);
  const number = pageNumberOf(own);
  if (match && number !== undefined) {
    const saysSo = match[1] !== undefined || /[a-z]/i.test(match[3] ?? '');
    const counts = (other: Marginal): boolean =>
      pageNumberOf(other) === number + other.page - own.page;
    if (saysSo || (number === own.page && own.scale < 1.5) || others.some(counts)) return true;
  }
  return (
    own.scale < 1.3 &&
    others.some(
      (other) =>
        other.edge === own.edge &&
        (own.edge === 'side' || Math.abs(other.depth - own.depth) < 0.015) &&
        repeats(own, other),
    )
  );
}

function pageNumberOf({ text }: Marginal): number | undefined {
  const numeral = PAGE_NUMBER.exec(text)?.[2].toLowerCase();
  if (numeral === undefined) return undefined;
  if (/\d/.test(numeral)) return Number(numeral);
  const values = [...numeral].map((letter) => ROMAN[letter]);
  return values.reduce((sum, value, at) => sum + (value < values[at + 1] ? -value : value), 0);
}

/** "Total 9.00" does not repeat "Total 7.50", nor "Invoice 18" "Invoice 17". */
function repeats(own: Marginal, other: Marginal): boolean {
  // Odd positions hold the numbers.
  const [parts, otherParts] = [own, other].map(({ text }) => text.split(/(\d+)/));
  if (parts.length !== otherParts.length) return false;
  const isPrintersMark = own.depth < RIM && own.scale < 0.85;
  const isLong = own.text.split(' ').length > 4;
  return parts.every((part, at) => {
    if (part === otherParts[at]) return true;
    if (at % 2 === 0) return false;
    const [before, after] = [parts[at - 1], parts[at + 1]];
    const isAtAnEnd = (at === 1 && before === '') || (at === parts.length - 2 && after === '');
    const counts = Number(otherParts[at]) - Number(part) === other.page - own.page;
    const isFolio = ENDS_IN_PAGE_WORD.test(before) || (isAtAnEnd && isLong && own.scale <= 1);
    return isPrintersMark || (counts && isFolio);
  });
}
