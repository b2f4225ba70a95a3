import { constants, open } from 'node:fs/promises';
import { InputError } from '../system/errors.js';

/** The bytes of a document, read as they are needed. */
export interface Source {
  size: number;
  /** Where another thread finds them: a file descriptor, or the bytes themselves. */
  handle: number | Uint8Array;
  /** Gives fewer bytes than `length` at the end of the file. */
  read(offset: number, length: number): Promise<Buffer>;
  close(): Promise<void>;
}

/** A file up to this size costs one read, however its parts are asked for. */
const HEAD_BYTES = 1 << 20;

export function memorySource(bytes: Uint8Array): Source {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return {
    size: bytes.length,
    handle: bytes,
    read: (offset, length) => Promise.resolve(buffer.subarray(offset, offset + length)),
    close: () => Promise.resolve(),
  };
}

export async function fileSource(path: string): Promise<Source> {
  // Without O_NONBLOCK, opening a named pipe waits for a writer.
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = await file.stat();
    if (stats.isDirectory()) throw new InputError('it is a folder, not a file');
    if (!stats.isFile()) throw new InputError('it is a pipe or a device: save it to a file first');
    const { size } = stats;
    const readFromDisk = async (offset: number, length: number): Promise<Buffer> => {
      const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(length, size - offset)));
      if (buffer.length === 0) return buffer;
      const { bytesRead } = await file.read(buffer, 0, buffer.length, offset);
      return buffer.subarray(0, bytesRead);
    };
    const head = await readFromDisk(0, HEAD_BYTES);
    return {
      size,
      handle: file.fd,
      read: async (offset, length) =>
        Math.min(offset + length, size) <= head.length
          ? head.subarray(offset, offset + length)
          : readFromDisk(offset, length),
      close: () => file.close().catch(() => undefined),
    };
  } catch (error) {
    await file.close();
    throw error;
  }
}
