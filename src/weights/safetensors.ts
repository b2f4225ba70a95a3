import { z } from 'zod';
import { bytesOf, countOf, type NdArray } from '../tensor/array.js';
import { writeAtomically } from '../system/atomic-write.js';
import { InputError } from '../system/errors.js';
import { BinaryFile } from './binary-file.js';
import { STORED_NAMES, STORED_TYPES, type StoredType } from './stored-types.js';

// The format: the header's length in 8 bytes, a JSON header, then each tensor's bytes.
const LENGTH_BYTES = 8;
/** The reference implementation's limit. */
const MAX_HEADER_BYTES = 100_000_000;

const count = z.int().nonnegative();
const entrySchema = z.object({
  dtype: z.string(),
  shape: z.array(count),
  data_offsets: z.tuple([count, count]),
});
const headerSchema = z.looseObject({ __metadata__: z.record(z.string(), z.string()).nullish() });

export interface Safetensors {
  tensors: Map<string, NdArray>;
  metadata: Record<string, string>;
}

interface Entry {
  name: string;
  type: StoredType;
  shape: number[];
  /** From the start of the file. */
  start: number;
  length: number;
}

/** Reads every tensor straight into its own memory. Floats of any width become float32. */
export function readSafetensors(path: string): Promise<Safetensors> {
  return BinaryFile.with(path, async (file) => {
    const { entries, metadata } = await readHeader(file);
    const tensors = new Map<string, NdArray>();
    for (const { name, type, shape, start, length } of entries) {
      const { buffer } = await file.read(start, length);
      tensors.set(name, { dtype: type.dtype, shape, data: type.decode(buffer) });
    }
    return { tensors, metadata };
  });
}

export function readSafetensorsNames(path: string): Promise<string[]> {
  return BinaryFile.with(path, async (file) =>
    (await readHeader(file)).entries.map(({ name }) => name),
  );
}

function damaged(cause: string): InputError {
  return new InputError(`not a valid safetensors file (${cause}); download or save it again`);
}

async function readHeader(
  file: BinaryFile,
): Promise<{ entries: Entry[]; metadata: Record<string, string> }> {
  await file.refusePlaceholder();
  const length = Number((await file.read(0, LENGTH_BYTES)).readBigUInt64LE());
  if (length > MAX_HEADER_BYTES) throw damaged('it does not begin with the length of a header');
  const text = (await file.read(LENGTH_BYTES, length)).toString();
  let header: z.infer<typeof headerSchema>;
  try {
    header = headerSchema.parse(JSON.parse(text));
  } catch {
    throw damaged('its header is not a JSON table of tensors');
  }
  const { __metadata__: metadata, ...table } = header;
  const dataStart = LENGTH_BYTES + length;
  const entries = Object.entries(table).map(([name, entry]) => parseEntry(name, entry, dataStart));

  // Tensors that overlap would let a small file claim any amount of memory.
  let end = dataStart;
  for (const entry of entries.toSorted((a, b) => a.start - b.start || a.length - b.length)) {
    if (entry.start < end) throw damaged(`${JSON.stringify(entry.name)} overlaps another tensor`);
    end = entry.start + entry.length;
  }
  file.checkRange(0, end);
  return { entries, metadata: metadata ?? {} };
}

function parseEntry(name: string, value: unknown, dataStart: number): Entry {
  const quoted = JSON.stringify(name);
  const parsed = entrySchema.safeParse(value);
  if (!parsed.success) throw damaged(`${quoted} lacks a valid type, shape or position`);
  const { dtype, shape, data_offsets: offsets } = parsed.data;
  const type = STORED_TYPES.get(dtype);
  if (!type) {
    throw new InputError(
      `${quoted} has the unsupported type ${JSON.stringify(dtype)}; save the weights as float32, float16 or bfloat16`,
    );
  }
  const length = offsets[1] - offsets[0];
  if (length !== countOf(shape) * type.bytes) {
    throw damaged(`${quoted} has ${length} bytes for ${dtype} [${shape.join(', ')}]`);
  }
  return { name, type, shape, start: dataStart + offsets[0], length };
}

/** Writes from the arrays' own memory, so they must not change until the promise settles. */
export async function writeSafetensors(
  path: string,
  tensors: ReadonlyMap<string, NdArray>,
  metadata: Readonly<Record<string, string>> = {},
): Promise<void> {
  // Widest elements first keeps every tensor aligned, for readers that map the file into memory.
  const byWidth = [...tensors].sort(
    ([, a], [, b]) => b.data.BYTES_PER_ELEMENT - a.data.BYTES_PER_ELEMENT,
  );
  const offsets = new Map<string, [number, number]>();
  let end = 0;
  for (const [name, { shape, data }] of byWidth) {
    if (data.length !== countOf(shape)) {
      throw new RangeError(`${name}: ${data.length} values do not fill [${shape.join(', ')}]`);
    }
    offsets.set(name, [end, (end += data.byteLength)]);
  }
  const table = [...tensors].map(([name, { dtype, shape }]): [string, object] => [
    name,
    { dtype: STORED_NAMES[dtype], shape, data_offsets: offsets.get(name) },
  ]);
  const json = Buffer.from(
    JSON.stringify({
      ...(Object.keys(metadata).length > 0 && { __metadata__: metadata }),
      ...Object.fromEntries(table),
    }),
  );
  const header = Buffer.alloc(LENGTH_BYTES + Math.ceil(json.length / 8) * 8, ' ');
  header.writeBigUInt64LE(BigInt(header.length - LENGTH_BYTES));
  json.copy(header, LENGTH_BYTES);
  await writeAtomically(path, [header, ...byWidth.map(([, array]) => bytesOf(array))]);
}
