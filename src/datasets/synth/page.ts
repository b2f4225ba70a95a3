// One synthetic page: choose a kind and a house style, lay it out, paint it, and perhaps scan it.
import type { Raster, Word } from '../../documents/page.js';
import { fitSize, type Size } from '../../geometry/box.js';
import { compose, type Matrix } from '../../geometry/matrix.js';
import { UsageError } from '../../system/errors.js';
import { Random } from '../../tensor/random.js';
import { regionsOf, wordsOf, type SyntheticRegion } from './annotate.js';
import { pickWeighted } from './flow.js';
import { formPage } from './form.js';
import { letterPage } from './letter.js';
import { publicationPage } from './publication.js';
import { render } from './render.js';
import { scan } from './scan.js';
import { rotation, Sheet, type Frame } from './sheet.js';
import { slidePage } from './slide.js';
import { chooseTheme, PAGE_KINDS, type PageKind } from './theme.js';

export { PAGE_KINDS, type PageKind };

export interface SyntheticPage {
  raster: Raster;
  /** In reading order. */
  regions: SyntheticRegion[];
  words: Word[];
}

export interface SynthesisOptions {
  /** The kinds to draw from, each as often as in the whole mix. All, by default. */
  kinds?: readonly PageKind[];
  /** In pixels. 1000, by default. */
  longSide?: number;
}

interface Habits {
  /** Its percentage of all pages. */
  share: number;
  scanned: number;
  /** Numbers of columns to pick from. */
  columns: number[];
  layOut: (sheet: Sheet, body: Frame, columns: number) => void;
}

const HABITS: Record<PageKind, Habits> = {
  article: {
    share: 35,
    scanned: 0.2,
    columns: [1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3],
    layOut: publicationPage,
  },
  report: { share: 25, scanned: 0.4, columns: [1, 1, 1, 1, 1, 2], layOut: publicationPage },
  manual: { share: 9, scanned: 0.3, columns: [1, 1, 1, 2], layOut: publicationPage },
  magazine: { share: 8, scanned: 0.65, columns: [2, 3, 3], layOut: publicationPage },
  letter: { share: 7, scanned: 0.65, columns: [1], layOut: letterPage },
  form: { share: 12, scanned: 0.85, columns: [1], layOut: formPage },
  slide: { share: 4, scanned: 0.1, columns: [1], layOut: slidePage },
};

const LONG_SIDES = { least: 200, most: 5000 };
const MOST_SKEW = (1.5 * Math.PI) / 180;

export function checkSynthesisOptions({
  kinds = PAGE_KINDS,
  longSide = 1000,
}: SynthesisOptions): Required<SynthesisOptions> {
  const unknown = kinds.find((kind) => !PAGE_KINDS.includes(kind));
  if (unknown !== undefined || kinds.length === 0) {
    const cause =
      unknown === undefined ? 'no kind of page is given' : `"${unknown}" is no kind of page`;
    throw new UsageError(`${cause}: choose from ${PAGE_KINDS.join(', ')}`);
  }
  const { least, most } = LONG_SIDES;
  if (!Number.isInteger(longSide) || longSide < least || longSide > most) {
    throw new UsageError(
      `longSide must be a whole number from ${least} to ${most}, not ${longSide}`,
    );
  }
  return { kinds, longSide };
}

/** In points. */
function choosePaper(random: Random, kind: PageKind): Size {
  if (kind === 'slide') return { width: random.pick([720, 960]), height: 540 };
  const [width, height] = random.chance(kind === 'form' ? 0.9 : 0.5)
    ? [612, 792]
    : [595, random.pick([842, 842, 794])];
  const landscape = random.chance(
    kind === 'report' ? 0.1 : kind === 'article' || kind === 'manual' ? 0.025 : 0,
  );
  return landscape ? { width: height, height: width } : { width, height };
}

function chooseBody(random: Random, paper: Size, kind: PageKind, columns: number): Frame {
  const side =
    columns > 1 || kind === 'form' || kind === 'slide'
      ? random.uniform(38, 64)
      : random.uniform(48, 100);
  const binding = random.uniform(-5, 5);
  const bottom = paper.height - random.uniform(48, 80);
  return { x: side + binding, y: random.uniform(52, 92), width: paper.width - 2 * side, bottom };
}

/** From the paper's points to pixels, turned by `skew` about the middle. */
function viewOf(paper: Size, pixels: Size, skew: number): Matrix {
  const scale = pixels.height / paper.height;
  const centred: Matrix = [scale, 0, 0, scale, (-scale * paper.width) / 2, -pixels.height / 2];
  return compose(centred, rotation(skew, pixels.width / 2, pixels.height / 2));
}

/** Page `index` of the series that `seed` names. It depends on nothing but the arguments. */
export async function synthesizePage(
  seed: number,
  index: number,
  options: SynthesisOptions = {},
): Promise<SyntheticPage> {
  const { kinds, longSide } = checkSynthesisOptions(options);
  const random = new Random(seed, 'synth', index);
  const shares = PAGE_KINDS.filter((name) => kinds.includes(name)).map(
    (name) => [name, HABITS[name].share] as const,
  );
  const kind = pickWeighted<PageKind>(random, Object.fromEntries(shares));
  const habits = HABITS[kind];
  const paper = choosePaper(random, kind);
  const columns = random.pick(habits.columns);
  const sheet = new Sheet(paper, chooseTheme(random, kind, columns), random);
  habits.layOut(sheet, chooseBody(random, paper, kind, columns), columns);

  const scanned = random.chance(habits.scanned);
  const skew = scanned
    ? Math.max(-MOST_SKEW, Math.min(MOST_SKEW, random.normal(0, MOST_SKEW / 3.5)))
    : 0;
  const pixels = fitSize(paper, longSide);
  const view = viewOf(paper, pixels, skew);
  const clean = render(sheet, pixels, view, scanned ? 1 : 3);
  return {
    raster: scanned ? await scan(clean, random, kind === 'form' || kind === 'letter') : clean,
    regions: regionsOf(sheet, pixels, view),
    words: wordsOf(sheet, pixels, view),
  };
}
