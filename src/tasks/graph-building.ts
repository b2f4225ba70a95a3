// Reading, quantising and encoding a model takes seconds, so prediction has it done in a worker.
import { inWorker } from '../system/in-worker.js';
import type { Graph, GraphOptions } from '../weights/graph-cache.js';
import type { ModelFiles } from '../weights/locate.js';
import type { ModelTask } from './model-task.js';

/** A cached graph needs none of the model's code. */
const BUILDERS = {
  classify: async () => (await import('./classify/graph.js')).classifierGraph,
  detect: async () => (await import('./detect/graph.js')).detectorGraph,
  extract: async () => (await import('./extract/model.js')).extractorGraph,
};

/** The graph is in shared memory, so that the calling thread hands it on without a copy. */
export async function sharedGraph(
  task: ModelTask,
  files: ModelFiles,
  options: GraphOptions,
): Promise<Graph<unknown>> {
  const build = await BUILDERS[task]();
  const { bytes, config } = await build(files, options);
  const shared = new Uint8Array(new SharedArrayBuffer(bytes.length));
  shared.set(bytes);
  return { bytes: shared, config };
}

export function graphBuilder<Config>(
  task: ModelTask,
  files: ModelFiles,
  options: GraphOptions,
): () => Promise<Graph<Config>> {
  return () =>
    inWorker('tasks/graph-building.js', sharedGraph, task, files, options) as Promise<
      Graph<Config>
    >;
}
