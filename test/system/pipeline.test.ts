import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { mapAhead } from '../../src/system/pipeline.js';

test('results keep their order, only so many are under way, and a failure comes in its turn', async () => {
  let [running, most] = [0, 0];
  const results = [];
  const work = async (delay) => {
    most = Math.max(most, ++running);
    await setTimeout(delay);
    running--;
    if (delay === 0) throw new Error('failed');
    return delay;
  };
  const consume = async () => {
    for await (const result of mapAhead([9, 1, 5, 20, 0, 3, 3, 3], 3, work)) results.push(result);
  };
  await expect(consume()).rejects.toThrow('failed');
  expect([results, most, running]).toEqual([[9, 1, 5, 20], 3, 0]);
});
