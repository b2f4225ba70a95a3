// The entry point of a thread that `inWorker` starts.
import { parentPort, workerData } from 'node:worker_threads';
import type { WorkerCall } from './in-worker.js';

const { module, name, args } = workerData as WorkerCall;
const exported = (await import(module)) as Record<string, (...args: unknown[]) => unknown>;
parentPort?.postMessage(await exported[name](...args));
