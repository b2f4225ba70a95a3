import { availableParallelism } from 'node:os';
import ort from 'onnxruntime-node';
import { floats, type FloatArray, type NdArray } from './array.js';
import { encodeOnnx, type EncodeOptions } from './onnx.js';
import type { Random } from './random.js';
import type { Dim } from './shape.js';
import type { Tensor } from './tensor.js';

export type Feeds = Readonly<Record<string, NdArray>>;

export interface SessionOptions {
  /** Every core, by default. */
  threads?: number;
}

export interface RunOptions<Name extends string> {
  /** Draws the graph's noise. */
  random?: Random;
  /** Arrays to write outputs into, which saves allocating large ones at each run. */
  into?: Partial<Record<Name, FloatArray>>;
}

/** ONNX Runtime's own kernel where a tensor has one. */
export function fusedForm(tensor: Tensor): Tensor | undefined {
  return tensor.fused?.();
}

function toRuntime({ dtype, data, shape }: NdArray): ort.Tensor {
  return new ort.Tensor(dtype, data, shape);
}

function sizeInRun(size: Dim, feeds: Feeds): number {
  if (typeof size === 'number') return size;
  const { source } = size;
  const measured = source.kind === 'operator' ? source.inputs[0]?.source : undefined;
  if (source.kind !== 'operator' || measured?.kind !== 'input') {
    throw new TypeError('Each size of noise must be a number or a size of an input');
  }
  return feeds[measured.name].shape[Number(source.attributes?.start)];
}

function supply({ source, shape }: Tensor, feeds: Feeds, random?: Random): NdArray {
  if (source.kind === 'stored') return source.read();
  if (!random) throw new TypeError('A graph with noise needs a random generator to run');
  const array = floats(shape.map((size) => sizeInRun(size, feeds)));
  for (let i = 0; i < array.data.length; i++) array.data[i] = random.uniform();
  return array;
}

/** A graph with float outputs, compiled by ONNX Runtime. */
export class Session<Name extends string = string> {
  private constructor(
    private readonly runtime: ort.InferenceSession,
    private readonly supplied: ReadonlyMap<string, Tensor>,
  ) {}

  static async compile<Name extends string>(
    outputs: Readonly<Record<Name, Tensor>>,
    options: SessionOptions & EncodeOptions = {},
  ): Promise<Session<Name>> {
    const { live, substitute = fusedForm } = options;
    const { bytes, supplied } = encodeOnnx(outputs, { live, substitute });
    return Session.load(bytes, options, supplied);
  }

  /** Opens an encoded graph, from memory or from a file. */
  static async load<Name extends string>(
    model: Uint8Array | string,
    { threads = availableParallelism() }: SessionOptions = {},
    supplied: ReadonlyMap<string, Tensor> = new Map(),
  ): Promise<Session<Name>> {
    const options: ort.InferenceSession.SessionOptions = {
      intraOpNumThreads: threads,
      logSeverityLevel: 4,
      // A pattern is kept for each size of input, and pages come in ever new sizes.
      enableMemPattern: false,
      extra: {
        // Idle threads must leave the cores to decoding, and denormals slow training many times over.
        session: { force_spinning_stop: '1', set_denormal_as_zero: '1' },
      },
    };
    const runtime = await (typeof model === 'string'
      ? ort.InferenceSession.create(model, options)
      : ort.InferenceSession.create(model, options));
    return new Session(runtime, supplied);
  }

  /** Blocks the calling thread while it computes. Feeds that the graph does not use are ignored. */
  async run(
    feeds: Feeds = {},
    { random, into = {} }: RunOptions<Name> = {},
  ): Promise<Record<Name, FloatArray>> {
    const inputs = this.runtime.inputNames.map((name): [string, ort.Tensor] => {
      const tensor = this.supplied.get(name);
      const array = tensor ? supply(tensor, feeds, random) : feeds[name];
      if (!array) throw new TypeError(`The input "${name}" was not given`);
      return [name, toRuntime(array)];
    });
    const fetches = this.runtime.outputNames.map((name): [string, ort.Tensor | null] => {
      const array = into[name as Name];
      return [name, array ? toRuntime(array) : null];
    });
    const results = await this.runtime.run(Object.fromEntries(inputs), Object.fromEntries(fetches));
    const outputs = Object.entries(results).map(([name, { dims, data }]) => [
      name,
      floats(dims, data as Float32Array),
    ]);
    return Object.fromEntries(outputs) as Record<Name, FloatArray>;
  }

  async close(): Promise<void> {
    await this.runtime.release();
  }
}

/** Compiles a graph, runs it once and closes it. */
export async function evaluate<Name extends string>(
  outputs: Readonly<Record<Name, Tensor>>,
  feeds: Feeds = {},
  options: SessionOptions & EncodeOptions & RunOptions<Name> = {},
): Promise<Record<Name, FloatArray>> {
  const session = await Session.compile(outputs, options);
  try {
    return await session.run(feeds, options);
  } finally {
    await session.close();
  }
}
