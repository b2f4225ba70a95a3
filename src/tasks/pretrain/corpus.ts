// Unlabelled pages for a run: a few set aside, and the rest as a stream without end.
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { corpusPages, type CorpusPage } from '../../datasets/corpus/pages.js';
import { InputError } from '../../system/errors.js';
import { mapAhead } from '../../system/pipeline.js';
import { Random } from '../../tensor/random.js';
import type { JobSettings } from '../job.js';
import { describePage } from '../labelled-pages.js';
import type { CorpusReader, Pictured } from './corpus-reader.js';

/** Pages are counted up to this many, unless a run's length is given in epochs. */
const SURVEYED_PAGES = 4096;
const [VALIDATION_SHARE, MOST_VALIDATION_PAGES] = [1 / 8, 64];
const PAGES_AT_ONCE = 8;
/** Of a corpus too large to count, the log has at most this many epochs. */
const MOST_STRETCHES = 200;

/** A page to train on, and the one drawn before it, which is as good as any other of the corpus. */
export interface Draw {
  page: CorpusPage;
  other?: CorpusPage;
}

/** How long a recipe trains: for some passes, or for some pages in at most `mostEpochs` passes. */
export type Length = { epochs: number } | { pages: number; mostEpochs: number };

/** The usable pages of one pass, which `key` orders. */
export async function* samplesOf<Sample extends Pictured>(
  paths: readonly string[],
  reader: CorpusReader<Sample>,
  key: number,
): AsyncGenerator<[CorpusPage, Sample]> {
  const pages = corpusPages(paths, new Random(key, 'survey'), reader.options);
  const read = mapAhead(pages, PAGES_AT_ONCE, async (page) => ({
    page,
    sample: await reader.read(page),
  }));
  for await (const { page, sample } of read) if (sample) yield [page, sample];
}

async function take<T>(items: AsyncIterable<T>, most: number): Promise<T[]> {
  const taken: T[] = [];
  for await (const item of items) if (taken.push(item) >= most) break;
  return taken;
}

export class Corpus<Sample extends Pictured> {
  private constructor(
    private readonly paths: readonly string[],
    readonly reader: CorpusReader<Sample>,
    private readonly seed: number,
    /** How many training pages there are, if they were counted to the end. */
    private readonly count: number | undefined,
    private readonly aside: ReadonlySet<string>,
    readonly validation: Sample[],
    /** The first pages of the training part, for a model's starting values. */
    readonly firstPages: Sample[],
  ) {}

  static async open<Sample extends Pictured>(
    paths: readonly string[],
    reader: CorpusReader<Sample>,
    { seed, val }: JobSettings,
    length: Length,
  ): Promise<Corpus<Sample>> {
    const fail = (cause: string, where = paths): InputError =>
      new InputError(`${where.join(', ')}: ${cause}`);
    const limit = 'epochs' in length ? Infinity : SURVEYED_PAGES;
    let found = 0;
    const survey = corpusPages(paths, new Random(seed, 'survey'), reader.options);
    while (found < limit && !(await survey.next()).done) found++;
    await survey.return(undefined);

    const shareOf = (pages: number): number =>
      Math.min(Math.ceil(pages * VALIDATION_SHARE), MOST_VALIDATION_PAGES);
    const first = await take(samplesOf(paths, reader, seed), 2 * shareOf(found));
    if (first.length === 0) throw fail('it has no page that can be read and is not blank');
    const wanted = shareOf(first.length < 2 * shareOf(found) ? first.length : found);
    const validation =
      val === undefined
        ? first.splice(0, wanted)
        : await take(samplesOf([val], reader, seed), MOST_VALIDATION_PAGES);
    if (val !== undefined && validation.length === 0) throw fail('it has no usable page', [val]);
    if (first.length === 0) throw fail('its one usable page cannot both train and validate');

    const aside = new Set(validation.map(([page]) => describePage(page)));
    const count = found < limit ? found - (val === undefined ? aside.size : 0) : undefined;
    const samples = (pairs: typeof first): Sample[] => pairs.map(([, sample]) => sample);
    return new Corpus(paths, reader, seed, count, aside, samples(validation), samples(first));
  }

  /** Names, but not folders: the data may move between a run and its resumption. */
  get fingerprint(): string {
    const facts = [this.count, [...this.aside].map((name) => basename(name))];
    return createHash('sha256').update(JSON.stringify(facts)).digest('hex');
  }

  /** An epoch is one pass, or of a corpus that was not counted to the end, a stretch of it. */
  schedule(length: Length): { samples: number; epochs: number } {
    if ('epochs' in length) return { samples: this.count as number, epochs: length.epochs };
    const { pages, mostEpochs } = length;
    const samples = this.count ?? Math.max(SURVEYED_PAGES, Math.ceil(pages / MOST_STRETCHES));
    const epochs = Math.max(Math.round(pages / samples), 1);
    return { samples, epochs: this.count === undefined ? epochs : Math.min(epochs, mostEpochs) };
  }

  /** The draws from the `first` on, which the seed alone fixes. */
  async *draws(first: number): AsyncGenerator<Draw> {
    let toPass = first;
    let other: CorpusPage | undefined;
    for (let pass = 0, isEmpty = false; !isEmpty; pass++) {
      isEmpty = true;
      const random = new Random(this.seed, 'order', pass);
      for await (const page of corpusPages(this.paths, random, this.reader.options)) {
        const name = describePage(page);
        if (this.aside.has(name)) continue;
        isEmpty = false;
        const isSame = other && describePage(other) === name;
        if (toPass-- <= 0) yield { page, other: isSame ? undefined : other };
        other = page;
      }
    }
    throw new InputError(`${this.paths.join(', ')}: no page is left to train on`);
  }
}
