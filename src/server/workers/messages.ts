// What the server and a worker say to each other. A job yields chunks, one for each time it is asked,
// so a slow client never fills the memory.
import type { AnalyzeOptions } from '../../analysis/options.js';
import type { RefusalStatus } from '../refusal.js';
import type { Job } from './jobs.js';

export type WorkerOptions = Omit<AnalyzeOptions, 'onProgress'>;

/** Each but `drop` gets one reply. */
export type Order = { id: number } & (
  | { kind: 'open'; options: WorkerOptions }
  /** A part of the file of the job that is to start. */
  | { kind: 'upload'; bytes: Uint8Array }
  | { kind: 'start'; job: Job }
  | { kind: 'next' }
  | { kind: 'drop' }
);

/** With neither a chunk nor a failure, the job is done. */
export interface Reply {
  id: number;
  chunk?: Uint8Array;
  failure?: { status: RefusalStatus; message: string };
}
