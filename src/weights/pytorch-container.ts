import { promisify } from 'node:util';
import { inflateRaw } from 'node:zlib';
import yauzl from 'yauzl';
import { causeOf, InputError } from '../system/errors.js';
import type { BinaryFile } from './binary-file.js';
import { type Pickle, PickleCutOff, type Pickled, readPickle } from './pickle.js';
import { damaged, type Storage, storageOf } from './pytorch-objects.js';

/** Tensors lie outside the pickle, so a real one has a few hundred kilobytes. */
const MAX_PICKLE_BYTES = 2 ** 28;
/** 0x1950A86A20F9469CFC6C, as the first pickle of the older kind spells it. */
const LEGACY_MAGIC = Buffer.from('6cfc9c46f9206aa85019', 'hex');
const COUNT_BYTES = 8;

/** A saved object, and the way to the bytes of its storages. */
export interface Container {
  root: Pickled;
  /** The bytes have an `ArrayBuffer` to themselves. */
  readStorage(storage: Storage): Promise<Buffer<ArrayBuffer>>;
}

export async function openContainer(file: BinaryFile, path: string): Promise<Container> {
  await file.refusePlaceholder();
  const head = await file.read(0, Math.min(file.size, 32));
  if (head.toString('latin1', 0, 4) === 'PK\x03\x04') return openZip(file, path);
  if (head.includes(LEGACY_MAGIC)) return openLegacy(file);
  throw new InputError('not a PyTorch file; give one written by torch.save');
}

interface Member {
  start: number;
  storedSize: number;
  size: number;
  deflated: boolean;
}

/** By name, less the top folder, which PyTorch names after the file. */
async function listZip(path: string): Promise<Map<string, Member>> {
  const members = new Map<string, Member>();
  let zip: yauzl.ZipFile | undefined;
  try {
    zip = await yauzl.openPromise(path, { autoClose: false });
    for await (const entry of zip.eachEntry()) {
      const { fileDataStart } = await zip.readLocalFileHeaderPromise(entry, { minimal: true });
      members.set(entry.fileName.slice(entry.fileName.indexOf('/') + 1), {
        start: fileDataStart,
        storedSize: entry.compressedSize,
        size: entry.uncompressedSize,
        deflated: entry.compressionMethod !== 0,
      });
    }
    return members;
  } catch (error) {
    throw new InputError('the file is cut off or damaged; download or copy it again', {
      cause: error,
    });
  } finally {
    zip?.close();
  }
}

async function openZip(file: BinaryFile, path: string): Promise<Container> {
  const members = await listZip(path);
  const read = async (
    name: string,
    fits: (size: number) => boolean,
  ): Promise<Buffer<ArrayBuffer>> => {
    const member = members.get(name);
    if (!member || !fits(member.size)) {
      throw damaged(`${JSON.stringify(name)} is missing or has the wrong size`);
    }
    const stored = await file.read(member.start, member.storedSize);
    return member.deflated ? inflate(stored, member.size) : stored;
  };

  if (!members.has('data.pkl')) {
    throw new InputError('a ZIP archive, but not a PyTorch file; unpack it and name the weights');
  }
  if (members.has('constants.pkl')) {
    throw new InputError('a TorchScript program; save its state_dict with torch.save');
  }
  if (members.has('byteorder') && String(await read('byteorder', (size) => size < 8)) === 'big') {
    throw new InputError('its numbers are big-endian; save it again on a little-endian machine');
  }
  return {
    root: readPickle(await read('data.pkl', (size) => size <= MAX_PICKLE_BYTES)).value,
    readStorage: ({ key, type, count }) =>
      read(`data/${key}`, (size) => size === count * type.bytes),
  };
}

/** PyTorch stores members as they are, but reads a file that has been packed again. */
async function inflate(stored: Buffer, size: number): Promise<Buffer<ArrayBuffer>> {
  const bytes = await promisify(inflateRaw)(stored, { maxOutputLength: Math.max(size, 1) }).catch(
    (error: unknown) => {
      throw damaged(causeOf(error));
    },
  );
  if (bytes.length !== size) throw damaged('a member has the wrong size');
  return Buffer.from(new Uint8Array(bytes).buffer);
}

/** Five pickles: magic number, version, system, the object, and the order of its storages. */
async function readLegacyPickles(file: BinaryFile): Promise<{ object: Pickle; keys: Pickle }> {
  const limit = Math.min(file.size, MAX_PICKLE_BYTES);
  // Nothing says where the pickles end, and the storages after them can be gigabytes.
  for (let length = 2 ** 20; ; length *= 4) {
    const bytes = await file.read(0, Math.min(length, limit));
    try {
      let start = 0;
      for (let skipped = 0; skipped < 3; skipped++) start = readPickle(bytes, start).end;
      const object = readPickle(bytes, start);
      return { object, keys: readPickle(bytes, object.end) };
    } catch (error) {
      if (!(error instanceof PickleCutOff) || length >= limit) throw error;
    }
  }
}

async function openLegacy(file: BinaryFile): Promise<Container> {
  const { object, keys } = await readLegacyPickles(file);
  const lengths = new Map<Pickled, number>();
  for (const storage of object.references.map(storageOf)) {
    if (storage) lengths.set(storage.key, storage.count * storage.type.bytes);
  }

  const starts = new Map<Pickled, number>();
  let end = keys.end;
  for (const key of Array.isArray(keys.value) ? keys.value : []) {
    const length = lengths.get(key);
    if (length === undefined) throw damaged('it lists a storage that nothing describes');
    starts.set(key, end);
    end += COUNT_BYTES + length;
  }
  file.checkRange(0, end);

  return {
    root: object.value,
    async readStorage({ key, type, count }) {
      const start = starts.get(key);
      if (
        start === undefined ||
        (await file.read(start, COUNT_BYTES)).readBigInt64LE() !== BigInt(count)
      ) {
        throw damaged(`storage ${JSON.stringify(key)} is missing or has the wrong size`);
      }
      return file.read(start + COUNT_BYTES, count * type.bytes);
    },
  };
}
