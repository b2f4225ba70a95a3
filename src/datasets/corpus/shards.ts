// WebDataset's shards: tar files, read once from start to end.
import { on } from 'node:events';
import { createReadStream } from 'node:fs';
import { basename } from 'node:path';
import { Parser, type ReadEntry } from 'tar';
import { checkBytes, LIMITS } from '../../documents/limits.js';
import { CLUTTER, DOCUMENT_EXTENSION } from '../../documents/walk.js';
import { causeOf } from '../../system/errors.js';

export const SHARD_EXTENSION = /\.(tar|tar\.gz|tgz)$/i;

/** A document in a shard, or why it cannot be read. */
export interface Member {
  /** The shard's path, and then the document's path in it. */
  path: string;
  bytes?: Uint8Array;
  error?: string;
}

async function memberOf(entry: ReadEntry, shard: string): Promise<Member> {
  const path = `${shard}#${entry.path}`;
  try {
    checkBytes(entry.size, LIMITS.imageBytes);
    return { path, bytes: await entry.concat() };
  } catch (error) {
    return { path, error: causeOf(error) };
  }
}

/** Labels and other files beside the documents are passed over. A damaged shard gives what lies before the damage. */
export async function* membersOf(shard: string): AsyncGenerator<Member> {
  const [file, parser] = [createReadStream(shard), new Parser({ strict: true })];
  const entries = on(parser, 'entry', { close: ['end'] }) as AsyncIterable<[ReadEntry]>;
  const failure = new Promise<never>((_, reject) => parser.on('error', reject));
  failure.catch(() => {});
  file.on('error', (error) => parser.abort(error)).pipe(parser);
  try {
    for await (const [entry] of entries) {
      const isWanted = DOCUMENT_EXTENSION.test(entry.path) && !CLUTTER.test(basename(entry.path));
      if (isWanted && entry.type === 'File')
        yield await Promise.race([memberOf(entry, shard), failure]);
      entry.resume();
    }
  } catch (error) {
    yield { path: shard, error: `the shard is damaged (${causeOf(error)}): copy it again` };
  } finally {
    file.destroy();
  }
}
