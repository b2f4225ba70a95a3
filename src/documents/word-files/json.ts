import { z } from 'zod';
import { causeOf, InputError } from '../../system/errors.js';
import type { Word } from '../page.js';
import {
  boxAround,
  type ListedPage,
  type Listing,
  pageAt,
  statedSize,
  unknownFormat,
} from './listing.js';

// The schemas spell keys as `plainKeys` leaves them.
const pageNumber = z.int().positive();
const size = { width: z.number(), height: z.number() };
const word = z.object({
  text: z.string(),
  box: z.array(z.number()).length(4).transform(boxAround),
});

const funsdSchema = z.object({ form: z.array(z.object({ words: z.array(word) })) });

const pagewiseSchema = z.object({
  source: z.string().optional(),
  pages: z
    .array(
      z.object({
        number: pageNumber,
        width: z.number().optional(),
        height: z.number().optional(),
        words: z.array(word).optional(),
      }),
    )
    .default([]),
});

const textractSchema = z.object({
  blocks: z.array(z.looseObject({ blocktype: z.string(), page: pageNumber.nullish() })),
  nexttoken: z.string().nullish(),
});
const textractWord = z.object({
  text: z.string(),
  geometry: z.object({ boundingbox: z.object({ left: z.number(), top: z.number(), ...size }) }),
});

/** The service writes a flat list, and its SDKs a list of points. */
const polygon = z
  .array(z.union([z.number(), z.object({ x: z.number(), y: z.number() })]))
  .transform((items) =>
    items.flatMap((item) => (typeof item === 'number' ? item : [item.x, item.y])),
  )
  .pipe(z.array(z.number()).min(4))
  .transform(boxAround);
const azure2Line = z.object({
  words: z.array(z.object({ text: z.string(), boundingbox: polygon })),
});
const azure2Schema = z.object({
  readresults: z.array(z.object({ page: pageNumber, ...size, lines: z.array(azure2Line) })),
});
const azure3Schema = z.object({
  pages: z.array(
    z.object({
      pagenumber: pageNumber,
      ...size,
      words: z.array(z.object({ content: z.string(), polygon })).default([]),
    }),
  ),
});

/** One JSON value, a list of them, or several on separate lines. */
export function parseJson(text: string): Listing[] {
  // Within one value a comma lies between two objects, and no string holds a line break.
  const values = text.split(/(?<=\})[ \t]*[\r\n]\s*(?=\{)/).flatMap(parseValue);
  const [first] = values;
  if (has(first, 'blocks') && values.every((value) => has(value, 'blocks')))
    return [fromTextract(values)];
  if (values.length === 0) throw unknownFormat();
  return values.map(listingOf);
}

function parseValue(text: string): unknown {
  try {
    return JSON.parse(text, plainKeys);
  } catch (error) {
    throw new InputError(`its JSON is cut off or broken (${causeOf(error)}): export it again`);
  }
}

/** The same response has `pageNumber`, `page_number` or `PageNumber`, by the SDK that saved it. */
function plainKeys(_: string, value: unknown): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const plain = (key: string): string => key.toLowerCase().replaceAll('_', '');
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [plain(key), item]));
}

function has<K extends string>(value: unknown, key: K): value is Record<K, unknown> {
  return typeof value === 'object' && value !== null && key in value;
}

function checked<T>(schema: z.ZodType<T>, value: unknown, format: string): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  throw new InputError(
    `not valid ${format} JSON at ${z.core.toDotPath(path)} (${message}): mend it or export it again`,
  );
}

function listingOf(value: unknown): Listing {
  if (has(value, 'analyzeresult')) return listingOf(value.analyzeresult);
  if (has(value, 'form')) return fromFunsd(value);
  if (has(value, 'readresults')) return fromAzure2(value);
  const page: unknown = has(value, 'pages') && Array.isArray(value.pages) ? value.pages[0] : null;
  if (has(page, 'pagenumber')) return fromAzure3(value);
  if (has(page, 'number') || has(value, 'source')) return fromPagewise(value);
  throw unknownFormat();
}

function fromFunsd(value: unknown): Listing {
  const { form } = checked(funsdSchema, value, 'FUNSD');
  return { pages: [{ number: 1, words: form.flatMap(({ words }) => words) }] };
}

/** A page that failed, or whose words were not asked for, is left out: it is not a blank page. */
function fromPagewise(value: unknown): Listing {
  const { source, pages } = checked(pagewiseSchema, value, 'Pagewise');
  return {
    source,
    pages: pages.flatMap(({ number, width, height, words }) =>
      words ? [{ number, size: statedSize(width, height), words }] : [],
    ),
  };
}

function fromAzure2(value: unknown): Listing {
  const pages = checked(azure2Schema, value, 'Azure').readresults.map((page) => ({
    number: page.page,
    size: statedSize(page.width, page.height),
    words: page.lines
      .flatMap(({ words }) => words)
      .map(({ text, boundingbox }): Word => ({ text, box: boundingbox })),
  }));
  return { pages };
}

function fromAzure3(value: unknown): Listing {
  const pages = checked(azure3Schema, value, 'Azure').pages.map((page) => ({
    number: page.pagenumber,
    size: statedSize(page.width, page.height),
    words: page.words.map(({ content, polygon }): Word => ({ text: content, box: polygon })),
  }));
  return { pages };
}

/** A long document comes as several responses, each but the last with a token for the next. */
function fromTextract(values: unknown[]): Listing {
  const responses = values.map((value) => checked(textractSchema, value, 'Textract'));
  if (responses.at(-1)?.nexttoken) {
    throw new InputError(
      'it is only a part of a Textract result: follow NextToken and save all responses as a list',
    );
  }
  const pages = new Map<number, ListedPage>();
  let pagesSeen = 0;
  for (const block of responses.flatMap(({ blocks }) => blocks)) {
    const type = block.blocktype.toUpperCase();
    if (type === 'PAGE') pagesSeen++;
    const page = pageAt(pages, block.page ?? Math.max(pagesSeen, 1));
    page.size = 'fractions';
    if (type !== 'WORD') continue;
    const { text, geometry } = checked(textractWord, block, 'Textract');
    const { left, top, width, height } = geometry.boundingbox;
    page.words.push({ text, box: boxAround([left, top, left + width, top + height]) });
  }
  return { pages: [...pages.values()] };
}
