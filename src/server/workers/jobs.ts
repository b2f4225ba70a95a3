// What a worker can do. All that takes time or touches a document is here, away from the HTTP thread.
import type { Analyzer } from '../../analysis/analyzer.js';
import { analysisOf, outputOf, type AnalysisJob, type OutputJob } from './outputs.js';
import {
  picturesOf,
  pngOf,
  regionsOn,
  type DocumentJob,
  type PageJob,
  type RegionsJob,
} from './pictures.js';
import type { WorkerOptions } from './messages.js';

export type Job =
  | ({ kind: 'analysis' } & AnalysisJob)
  | ({ kind: 'output' } & OutputJob)
  | ({ kind: 'pictures' } & DocumentJob)
  | ({ kind: 'png' } & PageJob)
  | ({ kind: 'regions' } & RegionsJob);

export interface Workbench {
  analyzer: Analyzer;
  options: WorkerOptions;
}

export async function* chunksOf(
  job: Job,
  { analyzer, options }: Workbench,
  signal: AbortSignal,
): AsyncGenerator<Uint8Array, void, void> {
  const opening = { password: job.password ?? options.password, threads: options.threads };
  switch (job.kind) {
    case 'analysis':
      return yield* analysisOf(job, analyzer, opening, signal);
    case 'output':
      return yield await outputOf(job, opening);
    case 'pictures':
      return yield* picturesOf(job, opening);
    case 'png':
      return yield await pngOf(job, opening);
    case 'regions':
      return yield await regionsOn(job, opening);
  }
}
