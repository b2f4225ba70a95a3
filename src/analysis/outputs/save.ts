import { statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeAtomically } from '../../system/atomic-write.js';
import type { StreamItem } from '../result.js';
import { FORMAT_TRAITS, type OutputFormat } from './catalogue.js';
import { type Destination, pageStemIn, stemOf } from './destination.js';
import { embed, render, type RenderOptions } from './render.js';
import { openWriter } from './writers.js';

export interface SaveOptions extends RenderOptions {
  format: OutputFormat;
  /** A file, or a folder for a file for each document. */
  out: string;
  destination: Destination;
  namesDocuments: boolean;
}

/** A folder that is still to be made is told by the slash at its end. */
export function isFolder(out: string): boolean {
  return /[/\\]$/.test(out) || (statSync(out, { throwIfNoEntry: false })?.isDirectory() ?? false);
}

/** Writes each file whole or not at all. */
export async function save(items: AsyncIterable<StreamItem>, options: SaveOptions): Promise<void> {
  const { format, out, destination } = options;
  const { extension } = FORMAT_TRAITS[format];
  if (format === 'png') return savePictures(items, options);
  if (!isFolder(out)) return saveFile(out, items, options);
  // A data set is one file, however many documents are in it.
  if (format === 'coco')
    return saveFile(await destination.claim(join(out, 'annotations'), extension), items, options);
  for await (const [source, pages] of byDocument(items)) {
    const path = await destination.claim(join(out, stemOf(source)), extension);
    await saveFile(path, pages, { ...options, namesDocuments: false });
  }
}

async function saveFile(
  path: string,
  items: AsyncIterable<StreamItem>,
  options: SaveOptions,
): Promise<void> {
  const { format, destination, namesDocuments } = options;
  const folder = dirname(path);
  const writer = await openWriter(format, { folder, namesDocuments });
  const pictures = join(folder, `${stemOf(path)}-images`);
  const keep = format === 'html' ? embed : destination.keeper(path, pageStemIn(pictures));
  await writeAtomically(path, render(writer, items, { ...options, keep }));
}

async function savePictures(items: AsyncIterable<StreamItem>, options: SaveOptions): Promise<void> {
  const { out, destination } = options;
  const isFile = /\.png$/i.test(out) && !isFolder(out);
  const keep = destination.keeper(
    out,
    isFile ? () => out.slice(0, -'.png'.length) : pageStemIn(out),
  );
  const texts = render(await openWriter('png'), items, { ...options, keep });
  while (!(await texts.next()).done);
}

/** Each document's items must be read to their end before the next document is asked for. */
async function* byDocument(
  items: AsyncIterable<StreamItem>,
): AsyncGenerator<[string, AsyncIterable<StreamItem>]> {
  const iterator = items[Symbol.asyncIterator]();
  async function* from(first: StreamItem): AsyncGenerator<StreamItem> {
    yield first;
    for (let left = first.page ? first.count - 1 : 0; left > 0; left--)
      yield (await iterator.next()).value as StreamItem;
  }
  try {
    for (let next = await iterator.next(); !next.done; next = await iterator.next())
      yield [next.value.source, from(next.value)];
  } finally {
    await iterator.return?.();
  }
}
