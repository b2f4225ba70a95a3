import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toGrey } from '../../src/documents/grey.js';
import { onRaster, toGreyByBands, withFewestChannels } from '../../src/documents/large-raster.js';
import { checkBytes } from '../../src/documents/limits.js';
import { cropRaster } from '../../src/documents/resample.js';
import { InputError } from '../../src/system/errors.js';
import { Gate } from '../../src/system/gate.js';
import { inWorker } from '../../src/system/in-worker.js';
import { ownTurn } from '../../src/system/own-turn.js';

test('a gate starts jobs in order, so many at once, and skips those that were aborted', async () => {
  const jobs = fc.array(fc.constantFrom('ends', 'fails', 'aborted'));
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 3 }), jobs, async (width, kinds) => {
    const [gate, started] = [new Gate(width), []];
    let [running, most] = [0, 0];
    const job = async (index) => {
      started.push(index);
      most = Math.max(most, ++running);
      await ownTurn();
      running--;
      if (kinds[index] === 'fails') throw new Error('failed');
    };
    const signalOf = (kind) => (kind === 'aborted' ? AbortSignal.abort() : undefined);
    await Promise.allSettled(kinds.map((kind, i) => gate.run(() => job(i), signalOf(kind))));
    expect(started).toEqual([...kinds.keys()].filter((index) => kinds[index] !== 'aborted'));
    expect(most).toBe(Math.min(width, started.length));
  });
  await fc.assert(property, { seed: 1 });
});

test('the event loop turns between any two callers of ownTurn', async () => {
  const order = [];
  const caller = async (name) => {
    await ownTurn();
    order.push(name);
    setImmediate(() => order.push('others'));
  };
  await Promise.all([caller('first'), caller('second')]);
  expect(order).toEqual(['first', 'others', 'second']);
});

test('bad input is an InputError from a worker too', async () => {
  const call = inWorker('documents/limits.js', checkBytes, 3e6, 2e6);
  await expect(call).rejects.toThrow(InputError);
  await expect(call).rejects.toThrow('over the limit of 2 MB');
});

test('a large picture gives the same pixels by bands and in a worker', async () => {
  const [width, height] = [2001, 1601];
  const data = new Uint8Array(width * height * 3).map((_, at) => Math.floor(at / 3) % 251);
  const picture = { width, height, channels: 3, data };
  expect((await withFewestChannels(picture)).channels).toBe(1);
  data[data.length - 1] += 40;
  expect((await withFewestChannels(picture)).channels).toBe(3);
  expect(Buffer.compare((await toGreyByBands(picture)).data, toGrey(picture).data)).toBe(0);
  const corner = [width - 9, height - 9, width, height];
  expect(await onRaster('documents/resample.js', cropRaster, picture, corner)).toEqual(
    cropRaster(picture, corner),
  );
});
