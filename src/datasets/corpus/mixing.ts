// Shuffling for streams that are too long to hold.
import type { Random } from '../../tensor/random.js';

type Stream<T> = Iterable<T> | AsyncIterable<T>;

async function* asGenerator<T>(stream: Stream<T>): AsyncGenerator<T> {
  yield* stream;
}

/** Every item of every stream. Up to `width` streams are open, and each item comes from any of those. */
export async function* interleave<T>(
  streams: Stream<Stream<T>>,
  width: number,
  random: Random,
): AsyncGenerator<T> {
  const open: AsyncGenerator<T>[] = [];
  async function* drainTo(left: number): AsyncGenerator<T> {
    while (open.length > left) {
      const at = random.integer(open.length);
      const next = await open[at].next();
      if (next.done) open.splice(at, 1);
      else yield next.value;
    }
  }
  try {
    for await (const stream of streams) {
      open.push(asGenerator(stream));
      yield* drainTo(width - 1);
    }
    yield* drainTo(0);
  } finally {
    await Promise.all(open.map((stream) => stream.return(undefined)));
  }
}

/** Every item, drawn at random from a buffer that holds a weight of `room`. */
export async function* shuffle<T>(
  items: Stream<T>,
  room: number,
  random: Random,
  weightOf: (item: T) => number = () => 1,
): AsyncGenerator<T> {
  const buffer: T[] = [];
  let weight = 0;
  for await (const item of items) {
    buffer.push(item);
    weight += weightOf(item);
    while (weight > room) {
      const [drawn] = buffer.splice(random.integer(buffer.length), 1);
      weight -= weightOf(drawn);
      yield drawn;
    }
  }
  yield* random.shuffled(buffer);
}
