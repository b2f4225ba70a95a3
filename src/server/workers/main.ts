// The worker process: one Analyzer, for several jobs at a time.
import { Analyzer } from '../../analysis/analyzer.js';
import { causeOf, InputError, UsageError } from '../../system/errors.js';
import { followParent, tellParent } from '../child.js';
import { PASSWORD_HEADER } from '../exchange.js';
import { chunksOf, type Workbench } from './jobs.js';
import type { Order, Reply } from './messages.js';

let bench: Workbench;
const jobs = new Map<number, { chunks: AsyncGenerator<Uint8Array, void>; stop: AbortController }>();
const uploads = new Map<number, Uint8Array[]>();

async function obey(order: Order): Promise<Uint8Array | undefined> {
  const { id } = order;
  if (order.kind === 'open') {
    bench = { analyzer: await Analyzer.open(order.options), options: order.options };
    return undefined;
  }
  if (order.kind === 'upload') uploads.set(id, [...(uploads.get(id) ?? []), order.bytes]);
  if (order.kind === 'start') {
    const parts = uploads.get(id);
    if (parts && 'file' in order.job) order.job.file = Buffer.concat([...parts, order.job.file]);
    uploads.delete(id);
    const stop = new AbortController();
    jobs.set(id, { chunks: chunksOf(order.job, bench, stop.signal), stop });
  }
  return (await jobs.get(id)?.chunks.next())?.value ?? undefined;
}

function drop(id: number): void {
  const job = jobs.get(id);
  jobs.delete(id);
  uploads.delete(id);
  job?.stop.abort();
  job?.chunks.return().catch(() => undefined);
}

function failureOf(error: unknown): Reply['failure'] {
  const message = causeOf(error).replace('--password', `the header ${PASSWORD_HEADER}`);
  if (error instanceof UsageError) return { status: 400, message };
  return { status: error instanceof InputError ? 422 : 500, message };
}

followParent();
process.on('message', (order: Order) => {
  const { id } = order;
  if (order.kind === 'drop') return drop(id);
  obey(order).then(
    (chunk) => tellParent({ id, chunk } satisfies Reply),
    (error: unknown) => tellParent({ id, failure: failureOf(error) } satisfies Reply),
  );
});
