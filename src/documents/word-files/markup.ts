import { DomUtils, parseDocument } from 'htmlparser2';
import type { Box } from '../../geometry/box.js';
import { InputError } from '../../system/errors.js';
import type { Word } from '../page.js';
import { boxAround, type Listing, splitLine, statedSize, unknownFormat } from './listing.js';

type Element = ReturnType<typeof DomUtils.findAll>[number];

const ALTO_UNITS_PER_INCH = new Map([
  ['mm10', 254],
  ['inch1200', 1200],
]);
const HOCR_LINES = ['ocr_line', 'ocrx_line', 'ocr_header', 'ocr_caption', 'ocr_textfloat'];
const HOCR_BOX = /(?:^|;)\s*bbox((?:\s+-?\d+(?:\.\d+)?){4})\s*(?:;|$)/i;

/** The two formats written in tags: ALTO, which is XML, and hOCR, which is HTML. */
export function parseMarkup(text: string): Listing {
  if (/<(\w+:)?alto[\s>]/i.test(text)) return parseAlto(text);
  if (/\bocr_page\b/i.test(text)) return parseHocr(text);
  throw unknownFormat();
}

/** The parser closes whatever is left open, which would hide the loss of the last words. */
function checkEnd(text: string, end: RegExp): void {
  if (!end.test(text)) throw new InputError('the file is cut off: copy or export it again');
}

function parseAlto(text: string): Listing {
  checkEnd(text, /<\/(\w+:)?alto\s*>/i);
  const root = parseDocument(text, {
    xmlMode: true,
    lowerCaseTags: true,
    lowerCaseAttributeNames: true,
  });
  const named = (name: string, nodes: Element['children']): Element[] =>
    DomUtils.findAll((element) => element.name.split(':').at(-1) === name, nodes);
  const unit = DomUtils.textContent(named('measurementunit', root.children)).trim().toLowerCase();
  const pages = named('page', root.children).map((page, index) => ({
    number: index + 1,
    size: statedSize(altoNumber(page, 'width', '0'), altoNumber(page, 'height', '0')),
    unitsPerInch: ALTO_UNITS_PER_INCH.get(unit),
    words: named('string', page.children).map(altoWord),
  }));
  return { pages };
}

function altoWord(element: Element): Word {
  const [x, y, width, height] = ['hpos', 'vpos', 'width', 'height'].map((name) =>
    altoNumber(element, name),
  );
  return { text: element.attribs.content ?? '', box: boxAround([x, y, x + width, y + height]) };
}

function altoNumber({ attribs }: Element, name: string, otherwise = ''): number {
  const value = (attribs[name] ?? otherwise).trim();
  if (value !== '' && Number.isFinite(Number(value))) return Number(value);
  const owner = attribs.content === undefined ? 'a page' : JSON.stringify(attribs.content);
  throw new InputError(
    `the ${name.toUpperCase()} of ${owner} is ${JSON.stringify(value)}, not a number: export the ALTO again, with word positions`,
  );
}

function parseHocr(text: string): Listing {
  checkEnd(text, /<body[\s>]/i.test(text) ? /<\/body\s*>/i : /<\/div\s*>\s*$/i);
  const root = parseDocument(text, { recognizeSelfClosing: true, recognizeCDATA: true });
  const pages = withClass(['ocr_page'], root.children).map((page, index) => {
    const [, , width, height] = hocrBox(page) ?? [];
    return { number: index + 1, size: statedSize(width, height), words: hocrWords(page) };
  });
  return { pages };
}

function withClass(classes: string[], nodes: Element['children']): Element[] {
  const matches = ({ attribs }: Element): boolean =>
    (attribs.class ?? '')
      .toLowerCase()
      .split(/\s+/)
      .some((name) => classes.includes(name));
  return DomUtils.findAll(matches, nodes);
}

function hocrBox({ attribs }: Element): Box | undefined {
  const numbers = HOCR_BOX.exec(attribs.title ?? '')?.[1];
  return numbers ? boxAround(numbers.trim().split(/\s+/).map(Number)) : undefined;
}

function hocrWords(page: Element): Word[] {
  const words = withClass(['ocrx_word', 'ocr_word'], page.children);
  if (words.length > 0) return words.map(hocrText);
  // Some engines, such as OCRopus, stop at lines.
  const lines = withClass(HOCR_LINES, page.children).map(hocrText);
  return lines.flatMap(({ text, box }) => splitLine(text, box));
}

function hocrText(element: Element): Word {
  // With character boxes, each letter is an element on a line of its own.
  const letters = withClass(['ocrx_cinfo'], element.children).filter(({ attribs }) =>
    attribs.title?.includes('x_bboxes'),
  );
  const text = DomUtils.textContent(letters.length > 0 ? letters : element);
  const box = hocrBox(element);
  if (box) return { text, box };
  throw new InputError(
    `${JSON.stringify(text.trim())} has no bbox of four numbers: export the hOCR again, with word positions`,
  );
}
