// The entry point of a thread in a `SessionPool`.
import { workerData } from 'piscina';
import type { FloatArray } from './array.js';
import { Session, type Feeds } from './session.js';

const { model, threads } = workerData as { model: Uint8Array | string; threads: number };
// ONNX Runtime does not read shared memory.
const loading = Session.load(typeof model === 'string' ? model : model.slice(), { threads });
loading.catch(() => {});

/** Without feeds, it only waits for the session. */
export default async function run(feeds?: Feeds): Promise<Record<string, FloatArray> | undefined> {
  const session = await loading;
  return feeds && session.run(feeds);
}
