import { createHash, randomUUID } from 'node:crypto';
import { z } from 'zod';
import { formatJson } from '../../system/files.js';
import { oneAtATime } from '../queue.js';
import { Refusal } from '../refusal.js';
import { savedPageSchema, type Change, type SavedPage } from './correction.js';
import type { Folder } from './folder.js';
import type { Lesson } from './labels.js';
import { tallyOf, type Tally } from './tally.js';
import { filesOfPage, listsOf, picturePath, type NamedPage } from './training-files.js';

export const documentNameSchema = z.object({ name: z.string().min(1).max(255) });

export interface DocumentSummary {
  id: string;
  name: string;
  /** How many have corrections. */
  pages: number;
  savedAt?: string;
}

interface Entry {
  name: string;
  /** Without their words, which only their own files need. */
  pages: Map<number, NamedPage>;
}

/** Gives the page, of the document at `path`, as a PNG. */
export type Painter = (path: string) => Promise<Buffer>;

/** A document is known by its contents, so it meets its corrections under any name. */
export const documentIdOf = (bytes: Uint8Array): string =>
  createHash('sha256').update(bytes).digest('hex').slice(0, 24);

const homeOf = (id: string): string => `documents/${id}`;
const stemOf = (id: string, number: number): string => `${id}-${number}`;
const pagePath = (id: string, number: number): string => `${homeOf(id)}/page-${number}.json`;

/**
 * The saved documents. Each corrected page is one file, and the training files are made from those,
 * so what a kill leaves half done is mended at the next start.
 */
export class CorrectionStore {
  private entries = new Map<string, Entry>();
  private readonly inTurn = oneAtATime();

  constructor(
    private readonly folder: Folder,
    private readonly regionLabels: readonly string[],
  ) {}

  /** Reads the folder, and brings its training files up to date. */
  refresh(): Promise<void> {
    return this.inTurn(async () => {
      const entries = new Map<string, Entry>();
      for (const id of await this.folder.list('documents')) {
        const about = `${homeOf(id)}/document.json`;
        if (!this.folder.has(about)) continue;
        const { name } = await this.folder.read(about, documentNameSchema);
        const entry: Entry = { name, pages: new Map() };
        for (const page of await this.readPages(id)) await this.note(id, entry, page);
        entries.set(id, entry);
      }
      this.entries = entries;
      await this.writeLists();
    });
  }

  /** The latest first. */
  documents(): DocumentSummary[] {
    const kept = [...this.entries].filter(([id]) => this.isKept(id));
    const summaries = kept.map(([id, { name, pages }]) => {
      const times = [...pages.values()].map(({ savedAt }) => savedAt);
      return { id, name, pages: pages.size, savedAt: times.sort().at(-1) };
    });
    return summaries.sort((a, b) => (b.savedAt ?? '').localeCompare(a.savedAt ?? ''));
  }

  tally(lesson: Lesson): Tally {
    const corrections = this.allPages().map(({ correction }) => correction);
    return tallyOf(corrections, lesson);
  }

  originalPath(id: string): string {
    this.entryOf(id);
    return this.folder.path(`${homeOf(id)}/original`);
  }

  pagesOf(id: string): Promise<SavedPage[]> {
    return this.inTurn(async () => (this.entries.has(id) ? this.readPages(id) : []));
  }

  async pageOf(id: string, number: number): Promise<SavedPage | undefined> {
    this.entryOf(id);
    const path = pagePath(id, number);
    return this.folder.has(path) ? this.folder.read(path, savedPageSchema) : undefined;
  }

  keep(name: string, bytes: Uint8Array): Promise<string> {
    return this.inTurn(async () => {
      const id = documentIdOf(bytes);
      if (this.isKept(id)) return id;
      await this.folder.write(`${homeOf(id)}/original`, bytes);
      await this.folder.write(`${homeOf(id)}/document.json`, formatJson({ name }));
      this.entries.set(id, { name, pages: new Map() });
      return id;
    });
  }

  /** Gives the page's new revision. A document goes when its last correction is taken back. */
  change(id: string, number: number, change: Change, paint: Painter): Promise<string | undefined> {
    return this.inTurn(async () => {
      const entry = this.entryOf(id);
      const before = await this.pageOf(id, number);
      if (before && before.revision !== change.revision)
        throw new Refusal(409, `page ${number} was changed in another window`);
      const { correction } = change;
      const page = correction && {
        number,
        revision: randomUUID(),
        savedAt: new Date().toISOString(),
        picture: before?.picture ?? (await this.savePicture(id, number, paint)),
        correction,
      };
      if (page) await this.folder.write(pagePath(id, number), JSON.stringify(page));
      await (page ? this.note(id, entry, page) : this.erase(id, entry, number));
      if (entry.pages.size === 0) await this.discard(id);
      await this.writeLists();
      return page?.revision;
    });
  }

  remove(id: string): Promise<void> {
    return this.inTurn(async () => {
      const entry = this.entryOf(id);
      for (const number of entry.pages.keys()) await this.erase(id, entry, number);
      await this.discard(id);
      await this.writeLists();
    });
  }

  /** The user may have removed the folder meanwhile. */
  private isKept(id: string): boolean {
    return this.entries.has(id) && this.folder.has(homeOf(id));
  }

  private entryOf(id: string): Entry {
    const entry = this.entries.get(id);
    if (!entry) throw new Refusal(404, 'there is no such saved document');
    return entry;
  }

  private async readPages(id: string): Promise<SavedPage[]> {
    const pages: SavedPage[] = [];
    for (const name of await this.folder.list(homeOf(id))) {
      if (/^page-\d+\.json$/.test(name))
        pages.push(await this.folder.read(`${homeOf(id)}/${name}`, savedPageSchema));
    }
    return pages.sort((a, b) => a.number - b.number);
  }

  private async savePicture(
    id: string,
    number: number,
    paint: Painter,
  ): Promise<SavedPage['picture']> {
    const png = await paint(this.originalPath(id));
    await this.folder.write(picturePath(stemOf(id, number)), png);
    // The sides are the first fields of a PNG's header.
    return { width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
  }

  private async note(id: string, entry: Entry, page: SavedPage): Promise<void> {
    const stem = stemOf(id, page.number);
    await this.folder.match(filesOfPage(stem, page));
    const correction = { ...page.correction, words: undefined };
    entry.pages.set(page.number, { ...page, stem, correction });
  }

  /** In this order, a kill leaves no training file without its correction, nor that without its picture. */
  private async erase(id: string, entry: Entry, number: number): Promise<void> {
    await this.folder.match(filesOfPage(stemOf(id, number)));
    await this.folder.remove(pagePath(id, number));
    await this.folder.remove(picturePath(stemOf(id, number)));
    entry.pages.delete(number);
  }

  /** Another server on the same folder may have saved pages that this one has not seen. */
  private async discard(id: string): Promise<void> {
    if ((await this.readPages(id)).length === 0) await this.folder.remove(homeOf(id));
    this.entries.delete(id);
  }

  private allPages(): NamedPage[] {
    const pages = [...this.entries.values()].flatMap((entry) => [...entry.pages.values()]);
    return pages.sort((a, b) => (a.stem < b.stem ? -1 : 1));
  }

  private writeLists(): Promise<void> {
    return this.folder.match(listsOf(this.allPages(), this.regionLabels));
  }
}
