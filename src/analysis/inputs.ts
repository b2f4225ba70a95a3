// Whatever a caller gives, as the path or the bytes of each document.
import { addAbortSignal, Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { isArrayBuffer, isUint8Array } from 'node:util/types';
import { checkBytes, LIMITS } from '../documents/limits.js';
import { walk } from '../documents/walk.js';
import { orAbort } from '../system/abort.js';
import { InputError, UsageError } from '../system/errors.js';

/** The path of a file or a folder, or a file's bytes, whole or as a Node or web stream. */
export type Input =
  | string
  | URL
  | Uint8Array
  | ArrayBuffer
  | Blob
  | ReadableStream<Uint8Array>
  | AsyncIterable<Uint8Array>;

export interface Entry {
  /** The path as it was given, or the name of a `File`. Bytes have none. */
  source: string;
  content(): Promise<string | Uint8Array>;
}

export function pathOf(input: Input): string | undefined {
  if (!(input instanceof URL)) return typeof input === 'string' ? input : undefined;
  if (input.protocol === 'file:') return fileURLToPath(input);
  throw new UsageError('only a file: URL is read: fetch any other, and give its body');
}

async function readWhole(stream: AsyncIterable<unknown>): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    if (!isUint8Array(chunk))
      throw new InputError('the stream does not give bytes: open it without an encoding');
    checkBytes((size += chunk.length), LIMITS.fileBytes, 'at least ');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks, size);
}

function streamEntry(stream: Readable, signal: AbortSignal): Entry {
  // An error is reported in the stream's turn. Unheard until then, it would end the process.
  addAbortSignal(signal, stream).on('error', () => {});
  return { source: '', content: () => orAbort(readWhole(stream), signal) };
}

function entryOf(input: Input, signal: AbortSignal): Entry {
  if (isUint8Array(input)) return { source: '', content: () => Promise.resolve(input) };
  if (isArrayBuffer(input)) return entryOf(new Uint8Array(input), signal);
  if (input instanceof Blob) {
    const content = async (): Promise<Uint8Array> => {
      checkBytes(input.size, LIMITS.fileBytes);
      return new Uint8Array(await input.arrayBuffer());
    };
    return { source: input instanceof File ? input.name : '', content };
  }
  if (input instanceof Readable) return streamEntry(input, signal);
  if (input instanceof ReadableStream) return streamEntry(Readable.fromWeb(input), signal);
  if (Symbol.asyncIterator in Object(input))
    return streamEntry(Readable.from(input as AsyncIterable<unknown>), signal);
  throw new UsageError('an input is a path, a file URL, bytes, a Blob or a stream');
}

/** Takes charge of the streams among `inputs` at once, and destroys them when `signal` aborts. */
export function adopt(inputs: readonly Input[], signal: AbortSignal): (string | Entry)[] {
  return inputs.map((input) => pathOf(input) ?? entryOf(input, signal));
}

/** Puts its documents in the place of each folder. */
export async function listEntries(
  adopted: readonly (string | Entry)[],
  signal: AbortSignal,
): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (const input of adopted) {
    if (typeof input !== 'string') {
      entries.push(input);
      continue;
    }
    for await (const { path, error } of walk([input])) {
      signal.throwIfAborted();
      const content: Entry['content'] = () =>
        error ? Promise.reject(new InputError(error)) : Promise.resolve(path);
      entries.push({ source: path, content });
    }
  }
  return entries;
}
