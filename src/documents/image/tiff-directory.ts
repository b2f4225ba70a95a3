// The container of a TIFF (TIFF 6.0, section 2) and of a BigTIFF: a chain of directories of tags.
import { checkPageCount } from '../limits.js';
import type { Source } from '../source.js';
import { damagedImage } from './picture.js';

export interface Field {
  type: number;
  count: number;
  /** The values, in the file's byte order. */
  bytes: Buffer;
}

/** A field as its directory lists it: `bytes` holds the values, or their offset if they are long. */
export type Directory = Map<number, Field>;

const LONG = 4;
const RATIONAL = 5;
const LONG8 = 16;
/** The bytes of one value, by type. */
const SIZES = [0, 1, 1, 2, 4, 8, 1, 1, 2, 4, 8, 4, 8, 4, 0, 0, 8];
const HEADER_BYTES = 8;

export class TiffFile {
  private constructor(
    private readonly source: Source,
    private readonly littleEndian: boolean,
    /** The width of an offset: 4, or 8 in a BigTIFF. */
    private readonly word: number,
  ) {}

  static async open(source: Source): Promise<TiffFile> {
    const signature = (await source.read(0, 4)).toString('latin1');
    return new TiffFile(source, signature.startsWith('II'), signature.includes('+') ? 8 : 4);
  }

  async read(offset: number, length: number): Promise<Buffer> {
    const bytes = offset + length <= this.source.size && (await this.source.read(offset, length));
    if (!bytes || bytes.length < length) throw damagedImage('tiff', 'the file ends early');
    return bytes;
  }

  async *directories(): AsyncGenerator<Directory> {
    const { word } = this;
    const countBytes = word === 8 ? 8 : 2;
    const entryBytes = 4 + 2 * word;
    const seen = new Set<number>();
    let offset = this.integer(await this.read(word, word), 0, word);
    while (offset !== 0 && !seen.has(offset)) {
      checkPageCount(seen.add(offset).size);
      const count = this.integer(await this.read(offset, countBytes), 0, countBytes);
      if (count === 0 || count > 4096) throw damagedImage('tiff', 'a page has no valid header');
      const table = await this.read(offset + countBytes, count * entryBytes + word);
      const directory: Directory = new Map();
      for (let at = 0; at < count * entryBytes; at += entryBytes) {
        directory.set(this.integer(table, at, 2), {
          type: this.integer(table, at + 2, 2),
          count: this.integer(table, at + 4, word),
          bytes: table.subarray(at + 4 + word, at + entryBytes),
        });
      }
      yield directory;
      offset = this.integer(table, count * entryBytes, word);
    }
  }

  /** A listed field with its values in place, in a type that a classic TIFF can hold. */
  async load({ type, count, bytes }: Field): Promise<Field> {
    const length = (SIZES[type] ?? 0) * count;
    if (length === 0) return this.longs([]);
    const values =
      length <= this.word
        ? bytes.subarray(0, length)
        : await this.read(this.integer(bytes, 0, this.word), length);
    const field = { type, count, bytes: values };
    return type === LONG8 ? this.longs(this.numbers(field)) : field;
  }

  /** The values of a loaded field of unsigned integers or fractions. */
  numbers(field: Field | undefined): number[] {
    if (!field) return [];
    const { type, count, bytes } = field;
    return Array.from({ length: count }, (_, index) =>
      type === RATIONAL
        ? this.integer(bytes, index * 8, 4) / this.integer(bytes, index * 8 + 4, 4)
        : this.integer(bytes, index * SIZES[type], SIZES[type]),
    );
  }

  longs(values: number[]): Field {
    const bytes = Buffer.alloc(values.length * 4);
    values.forEach((value, index) => this.put(bytes, index * 4, 4, value >>> 0));
    return { type: LONG, count: values.length, bytes };
  }

  /** A classic TIFF of one page, whose `chunks` of pixels are found through `offsetsTag`. */
  write(fields: Directory, offsetsTag: number, chunks: Buffer[]): Buffer {
    let end = HEADER_BYTES;
    const place = (bytes: Buffer): number => (end += bytes.length) - bytes.length;
    const all = new Map(fields).set(offsetsTag, this.longs(chunks.map(place)));
    const table = Buffer.alloc(2 + 12 * all.size + 4);
    const longValues: Buffer[] = [];
    this.put(table, 0, 2, all.size);
    let at = 2;
    for (const [tag, { type, count, bytes }] of [...all].sort(([a], [b]) => a - b)) {
      this.put(table, at, 2, tag);
      this.put(table, at + 2, 2, type);
      this.put(table, at + 4, 4, count);
      if (bytes.length <= 4) bytes.copy(table, at + 8);
      else {
        this.put(table, at + 8, 4, place(bytes));
        longValues.push(bytes);
      }
      at += 12;
    }
    const header = Buffer.alloc(HEADER_BYTES);
    header.write(this.littleEndian ? 'II*\0' : 'MM\0*', 'latin1');
    this.put(header, 4, 4, end);
    return Buffer.concat([header, ...chunks, ...longValues, table]);
  }

  private integer(bytes: Buffer, at: number, size: number): number {
    if (size < 8) return bytes[this.littleEndian ? 'readUIntLE' : 'readUIntBE'](at, size);
    return Number(bytes[this.littleEndian ? 'readBigUInt64LE' : 'readBigUInt64BE'](at));
  }

  private put(bytes: Buffer, at: number, size: number, value: number): void {
    bytes[this.littleEndian ? 'writeUIntLE' : 'writeUIntBE'](value, at, size);
  }
}
