// Keeps each model's int8 graph on the disk, so that it is quantised once.
import { createHash } from 'node:crypto';
import { realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Precision } from '../nn/int8.js';
import { writeAtomically } from '../system/atomic-write.js';
import { cacheFolder, dropOldest, makePrivateFolder } from '../system/cache.js';
import { formatJson, packageVersion, readJson } from '../system/files.js';
import { SessionPool } from '../tensor/session-pool.js';
import type { SessionOptions } from '../tensor/session.js';
import type { ModelFiles } from './locate.js';

/** Raise it when the same weights would be encoded as another graph. */
const GRAPH_REVISION = 1;
const CACHE_BYTES = 2e9;
const ENTRY = /^[0-9a-f]{32}\.onnx$/;

/** An encoded graph, and the JSON that says how to use it. */
export interface Graph<Config> {
  bytes: Uint8Array;
  config: Config;
}

export interface GraphOptions extends SessionOptions {
  precision: Precision;
  /** Keeps an fp32 graph to the standard operators, which every ONNX engine has. */
  portable?: boolean;
}

async function keyOf({ weightsPath, config, preprocessor }: ModelFiles): Promise<string> {
  const { size, mtimeMs, ctimeMs } = await stat(weightsPath);
  const file = [await realpath(weightsPath), size, mtimeMs, ctimeMs];
  const facts = [packageVersion(), GRAPH_REVISION, file, config, preprocessor];
  return createHash('sha256').update(JSON.stringify(facts)).digest('hex').slice(0, 32);
}

async function store(
  folder: string,
  path: string,
  { bytes, config }: Graph<unknown>,
): Promise<void> {
  await makePrivateFolder(folder);
  await writeAtomically(path, bytes);
  await writeAtomically(`${path}.json`, formatJson(config));
  await dropOldest(folder, ENTRY, CACHE_BYTES);
}

/** Opens the cached graph of a model, or builds it. A damaged or read-only cache costs only time. */
async function openCachedGraph<Name extends string, Config>(
  files: ModelFiles,
  build: () => Promise<Graph<Config>>,
  load: (model: Uint8Array | string, config: Config) => Promise<SessionPool<Name>>,
): Promise<{ session: SessionPool<Name>; config: Config }> {
  const folder = cacheFolder();
  const path = join(folder, `${await keyOf(files)}.onnx`);
  try {
    const config = (await readJson(`${path}.json`)) as Config;
    return { config, session: await load(path, config) };
  } catch {
    const graph = await build();
    const storing = store(folder, path, graph).catch(() => {});
    const [session] = await Promise.all([load(graph.bytes, graph.config), storing]);
    return { config: graph.config, session };
  }
}

/** A model, ready to run. An fp32 graph is as large as the weights and quick to make, so it is not kept. */
export async function openGraph<Name extends string, Config>(
  files: ModelFiles,
  build: () => Promise<Graph<Config>>,
  { precision, threads }: GraphOptions,
  isHeavy?: (config: Config) => boolean,
): Promise<{ session: SessionPool<Name>; config: Config }> {
  const load = (model: Uint8Array | string, config: Config): Promise<SessionPool<Name>> =>
    SessionPool.load<Name>(model, { threads }, isHeavy?.(config));
  if (precision === 'int8') return openCachedGraph(files, build, load);
  const { bytes, config } = await build();
  return { config, session: await load(bytes, config) };
}
