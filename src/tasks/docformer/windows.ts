// A page as windows of at most 512 tokens, which end between words and overlap.
import type { DocFormerArchitecture } from '../../models/docformer/architecture.js';
import { roomForPieces, toGrid, visionPixels, windowFeeds } from '../../models/docformer/inputs.js';
import {
  featuresOf,
  placesOf,
  typicalHeight,
  WORD_FEATURES,
  WORD_PLACES,
} from '../../models/docformer/word-features.js';
import { WordPiece } from '../../models/docformer/wordpiece.js';
import { floats, integers } from '../../tensor/array.js';
import type { Random } from '../../tensor/random.js';
import type { Feeds } from '../../tensor/session.js';
import type { TextConfig } from './config.js';
import type { TextPage } from './text-page.js';

const OVERLAP_PIECES = 128;
/** A longer word is a rule of dots or a key, and its start says enough. */
const MOST_PIECES_A_WORD = 24;

/** The words from `start` up to `end`. */
export interface Window {
  start: number;
  end: number;
}

/** Windows of at most `room` pieces that cover every word. A page without words has one, empty. */
export function windowsOver(lengths: readonly number[], room: number): Window[] {
  const windows: Window[] = [];
  for (let start = 0; ;) {
    let end = start;
    for (let used = 0; end < lengths.length && used + lengths[end] <= room; end++)
      used += lengths[end];
    windows.push({ start, end });
    if (end === lengths.length) return windows;
    let next = end;
    for (let shared = 0; next > start + 1 && shared + lengths[next - 1] <= OVERLAP_PIECES; next--)
      shared += lengths[next - 1];
    start = next;
  }
}

/** Each word is hidden from the model by this chance. */
interface Hiding {
  chance: number;
  random: Random;
}

/** A page that is cut into pieces and windows. */
export interface Encoding {
  windows: Window[];
  feeds(window: Window, hiding?: Hiding): Feeds;
}

export class PageEncoder {
  readonly tokenizer: WordPiece;
  private readonly architecture: DocFormerArchitecture;

  constructor({ architecture, vocabulary, lowerCase }: Omit<TextConfig, 'labels'>) {
    this.architecture = architecture;
    this.tokenizer = new WordPiece(vocabulary.split(' '), lowerCase);
  }

  piecesOf({ words }: TextPage): number[][] {
    return words.map(({ text }) => this.tokenizer.encode(text).slice(0, MOST_PIECES_A_WORD));
  }

  windowsOf(page: TextPage, pieces = this.piecesOf(page)): Window[] {
    return windowsOver(
      pieces.map(({ length }) => length),
      roomForPieces(this.architecture),
    );
  }

  /** What a classifier reads. */
  firstWindow(page: TextPage, hiding?: Hiding): Feeds {
    const encoding = this.encode(page);
    return encoding.feeds(encoding.windows[0], hiding);
  }

  encode(page: TextPage): Encoding {
    const { architecture, tokenizer } = this;
    const { words, raster } = page;
    const [allPieces, traits, unit] = [
      this.piecesOf(page),
      featuresOf(words),
      typicalHeight(words),
    ];
    const pixels = raster && architecture.vision ? visionPixels(raster, architecture) : undefined;
    const feeds: Encoding['feeds'] = ({ start, end }, hiding) => {
      const indices = Array.from({ length: end - start }, (_, offset) => start + offset);
      const owners = indices.flatMap((index) => allPieces[index].map(() => index));
      const pieces = indices.flatMap((index) =>
        hiding?.random.chance(hiding.chance)
          ? allPieces[index].map(() => tokenizer.mask)
          : allPieces[index],
      );
      const window = {
        pieces,
        boxes: owners.map((index) => toGrid(words[index].box, page)),
        features: architecture.wordFeatures > 0 ? owners.map((index) => traits[index]) : undefined,
        pixels,
      };
      const places = indices.map((index) => placesOf(words[index].box, index, unit));
      const firstTokens = owners.flatMap((owner, at) => (owner === owners[at - 1] ? [] : [at + 1]));
      return {
        ...windowFeeds(window, architecture, tokenizer),
        wordTokens: integers([indices.length], firstTokens),
        wordTraits: floats([indices.length, WORD_FEATURES], traits.slice(start, end).flat()),
        wordFrom: floats(
          [indices.length, WORD_PLACES],
          places.flatMap(({ from }) => from),
        ),
        wordTo: floats(
          [indices.length, WORD_PLACES],
          places.flatMap(({ to }) => to),
        ),
      };
    };
    return { windows: this.windowsOf(page, allPieces), feeds };
  }
}
