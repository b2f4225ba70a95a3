import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Queue } from '../../src/server/queue.js';

const settle = () => new Promise((resolve) => setImmediate(resolve));

test('whatever comes, ends or leaves, jobs run in order within the bounds, and none is lost', async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom('come', 'come', 'end', 'leave'), fc.nat()));
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 1, max: 3 }),
      fc.nat(3),
      steps,
      async (width, room, steps) => {
        const queue = new Queue(width, room);
        const started = [];
        let inside = [];
        for (const [id, [action, pick]] of steps.entries()) {
          if (action === 'come') {
            const job = { id, client: new AbortController() };
            const work = async function* () {
              started.push(id);
              yield await new Promise((resolve) => (job.end = resolve));
            };
            const done = (async () => {
              for await (const chunk of queue.run(job.client.signal, work)) void chunk;
            })().catch((error) => error);
            if (inside.length < width + room) inside.push(job);
            else expect(await done).toMatchObject({ status: 503 });
          } else {
            const group = action === 'end' ? inside.slice(0, width) : inside.slice(width);
            const job = group[pick % group.length];
            if (action === 'end') job?.end();
            else job?.client.abort();
            inside = inside.filter((other) => other !== job);
          }
          await settle();
          const running = inside.slice(0, width);
          expect(queue.load).toEqual({
            running: running.length,
            waiting: inside.length - running.length,
          });
          expect(inside.filter(({ id }) => started.includes(id))).toEqual(running);
        }
        expect(started).toEqual(started.toSorted((a, b) => a - b));
      },
    ),
    { seed: 1 },
  );
});
