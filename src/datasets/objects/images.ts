// Finds the image that a label file names, in the places where data sets keep them.
import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, extname, isAbsolute, join, resolve } from 'node:path';
import { CLUTTER, DOCUMENT_EXTENSION } from '../../documents/walk.js';
import { groupBy } from '../split.js';
import { splitOfFile, splitOfFolder } from './splits.js';

export const IMAGE_FOLDER = /(^|[_\s-]|jpeg)(images?|imgs?|pngs?|jpe?gs?|pdfs?|pages|scans)$/i;
/** `labels/train/2024/a.txt` finds `images/train/2024/a.png`. */
const MOST_LEVELS_UP = 3;

/** `path` is the name as it was given, if there is a fault. */
export interface FoundImage {
  path: string;
  fault?: string;
}

interface Contents {
  folders: string[];
  files: string[];
  /** The documents, under their folded names and under their folded stems. */
  byName: Map<string, string[]>;
  byStem: Map<string, string[]>;
}

/** Names compare as on macOS and Windows, where labels are often made. */
const fold = (name: string): string => name.normalize().toLowerCase();
export const stemOf = (path: string): string => basename(path, extname(path));

/** Lists each folder once, so that finding an image costs no system call. */
export class ImageFinder {
  private readonly contents = new Map<string, Contents>();
  private readonly places = new Map<string, string[]>();

  /** By the path in a file that labels many pages. `aliases` are tried if that finds nothing. */
  named(labelFile: string, name: string, aliases: readonly string[] = []): FoundImage {
    const absolute = isAbsolute(name) ? this.lookUp(name) : [];
    if (absolute.length > 0) return theOnly(absolute, name);
    const places = this.placesFor(dirname(labelFile), stemOf(labelFile));
    for (const tail of [name, ...aliases].flatMap(tailsOf)) {
      for (const place of places) {
        const found = this.lookUp(join(place, tail));
        if (found.length > 0) return theOnly(found, name);
      }
    }
    return missing(name);
  }

  /** For a file that labels one page: the image with the first of these names or stems. */
  ofPage(labelFile: string, names: readonly string[] = [stemOf(labelFile)]): FoundImage {
    for (const name of names) {
      for (const place of this.placesFor(dirname(labelFile))) {
        const found = this.lookUp(join(place, name));
        if (found.length > 0) return theOnly(found, name);
      }
    }
    return missing(names[0]);
  }

  /** For a file that labels one page and states its image's name, which a renaming leaves stale. */
  ofPageNamed(labelFile: string, stated: string): FoundImage {
    const [own, name] = [stemOf(labelFile), tailsOf(stated).at(-1) ?? ''];
    return this.ofPage(labelFile, stemOf(name) === own ? [name, own] : [own, name]);
  }

  /** The names in a folder; none if it cannot be read. */
  list(folder: string): Contents {
    const contents = this.contents.get(folder) ?? readContents(folder);
    this.contents.set(folder, contents);
    return contents;
  }

  /** Where the images of the labels in `folder` may be, likeliest first. */
  private placesFor(folder: string, labelStem = ''): string[] {
    const key = join(folder, labelStem, '*');
    const places = this.places.get(key) ?? [
      ...new Set([...this.splitPlaces(folder, labelStem), ...this.nearPlaces(folder)]),
      ...(labelStem ? this.otherPlaces(folder) : []),
    ];
    this.places.set(key, places);
    return places;
  }

  private lookUp(path: string): string[] {
    const [folder, name] = [dirname(path), basename(path)];
    const { byName, byStem } = this.list(folder);
    const found = byName.get(fold(name)) ?? byStem.get(fold(name)) ?? [];
    return (found.includes(name) ? [name] : found).map((file) => join(folder, file));
  }

  private subfolders(folder: string, isWanted: (name: string) => boolean): string[] {
    const names = this.list(folder).folders.filter(isWanted);
    return names.map((name) => join(folder, name));
  }

  private imageFolders(folder: string): string[] {
    return this.subfolders(folder, (name) => IMAGE_FOLDER.test(name));
  }

  /** `val2017` for `instances_val2017.json`. These come first, as splits may repeat a name. */
  private splitPlaces(folder: string, labelStem: string): string[] {
    const split = splitOfFile(labelStem);
    if (!split) return [];
    const isNamed = (place: string): number => Number(labelStem.includes(basename(place)));
    return [folder, join(folder, '..')]
      .flatMap((parent) => [parent, ...this.imageFolders(parent)])
      .flatMap((parent) => this.subfolders(parent, (name) => splitOfFolder(name) === split))
      .sort((a, b) => isNamed(b) - isNamed(a))
      .flatMap((place) => [place, ...this.imageFolders(place)]);
  }

  /** The folder itself, its image folders, and its twins in the image folders above it. */
  private nearPlaces(folder: string): string[] {
    const places = [folder, ...this.imageFolders(folder)];
    const below: string[] = [];
    for (let level = 1, inner = folder; level <= MOST_LEVELS_UP; level++) {
      const outer = join(inner, '..');
      const own = basename(resolve(inner));
      const split = splitOfFolder(own);
      for (const images of this.imageFolders(outer)) {
        const otherSplit = splitOfFolder(basename(images));
        if (split && otherSplit && split !== otherSplit) continue;
        places.push(join(images, own, ...below), join(images, ...below));
        if (below.length === 1 && splitOfFolder(below[0])) places.push(images);
      }
      below.unshift(own);
      inner = outer;
    }
    return places.filter(
      (place) => this.list(place).files.length + this.list(place).folders.length,
    );
  }

  private otherPlaces(folder: string): string[] {
    return [join(folder, '..'), ...this.subfolders(folder, (name) => !splitOfFolder(name))];
  }
}

/** Makes `find` run once for each folder in a listing, however many label files are in it. */
export function oncePerFolder<T>(
  find: (folder: string, images: ImageFinder) => T,
): (folder: string, images: ImageFinder) => T {
  const listings = new WeakMap<ImageFinder, Map<string, T>>();
  return (folder, images) => {
    const found = listings.get(images) ?? new Map<string, T>();
    listings.set(images, found);
    if (!found.has(folder)) found.set(folder, find(folder, images));
    return found.get(folder) as T;
  };
}

function readContents(folder: string): Contents {
  const folders: string[] = [];
  const files: string[] = [];
  try {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      if (CLUTTER.test(entry.name)) continue;
      const target = entry.isSymbolicLink()
        ? statSync(join(folder, entry.name), { throwIfNoEntry: false })
        : entry;
      (target?.isDirectory() ? folders : files).push(entry.name);
    }
  } catch {
    // Most of the places that are tried do not exist.
  }
  const documents = files.sort().filter((name) => DOCUMENT_EXTENSION.test(name));
  return {
    folders: folders.sort(),
    files,
    byName: groupBy(documents, fold),
    byStem: groupBy(documents, (name) => fold(stemOf(name))),
  };
}

/** `a/b/c.png`, `b/c.png`, `c.png`: a path often starts in a folder of the labeller's machine. */
function tailsOf(path: string): string[] {
  const parts = path.split(/[/\\]+/).filter(Boolean);
  return parts.map((_, index) => parts.slice(index).join('/'));
}

function theOnly(found: readonly string[], name: string): FoundImage {
  if (found.length === 1) return { path: found[0] };
  return { path: name, fault: `it could be ${found.join(' or ')}: keep one` };
}

function missing(name: string): FoundImage {
  return {
    path: name,
    fault: 'no such image: put it beside the labels, or in a folder "images" next to them',
  };
}
