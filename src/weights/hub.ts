import { join } from 'node:path';
import { causeOf, codeOf, InputError } from '../system/errors.js';
import { readJson } from '../system/files.js';
import type { ProgressListener } from '../system/progress.js';
import { HubCache } from './hub-cache.js';
import { HubClient, type RemoteFile } from './hub-client.js';
import { readHubSettings } from './hub-settings.js';
import { describesTextEncoder, TOKENIZER_FILE, VOCABULARY_FILE } from './text-encoder.js';

const CONFIG = 'config.json';
const PREPROCESSOR = 'preprocessor_config.json';
/** In order of preference. */
const WEIGHTS = ['model.safetensors', 'pytorch_model.bin'];

// No part starts with a dot, so none can lead out of the cache.
const PART = String.raw`\w[\w.+=-]*`;
const HUB_ID = new RegExp(
  String.raw`^(?<repo>\w[\w-]*/\w[\w.-]*)(?:@(?<revision>refs/pr/\d+|${PART}))?(?:/(?<file>(?:${PART}/)*${PART}\.\w+))?$`,
);
const WEIGHT_FILE = /\.(pth?|bin|pkl|ckpt|safetensors|onnx)$/i;

interface HubId {
  repo: string;
  revision: string;
  file?: string;
}

function parseHubId(name: string): HubId | undefined {
  const parts = HUB_ID.exec(name)?.groups;
  // `runs/best.pth` is a path, even when it is mistyped.
  if (!parts || WEIGHT_FILE.test(parts.repo)) return undefined;
  return { repo: parts.repo, revision: parts.revision ?? 'main', file: parts.file };
}

/**
 * Whether `name` has the form `owner/name[@revision][/path/to/file.pth]`. A relative path can have
 * it too, so look on the disk first.
 */
export function isHubId(name: string): boolean {
  return parseHubId(name) !== undefined;
}

/**
 * Gives the folder of a Hub model in the Hugging Face cache, or the path of the file that `id`
 * names. What is cached is used without asking the Hub, so a model never changes between runs.
 */
export async function downloadModel(id: string, onProgress?: ProgressListener): Promise<string> {
  const parsed = parseHubId(id);
  if (!parsed) throw new InputError(`${id}: not a Hub id; write owner/name[@revision][/file]`);
  const { repo, revision, file } = parsed;
  const settings = await readHubSettings();
  const cache = new HubCache(settings.cache, repo);
  const client = new HubClient(repo, settings);
  const pathAt = (commit: string): string => join(cache.snapshot(commit), file ?? '');

  const cached = await cache.commitOf(revision);
  if (cached && (file ? cache.has(cached, file) : holdsModel(cache, cached))) {
    // Python's `from_pretrained` on the model alone leaves the pre-processing and vocabulary behind.
    if (!file && !settings.offline) await completeModel(client, cache, cached).catch(() => {});
    return pathAt(cached);
  }
  if (settings.offline) {
    throw new InputError(
      `${id}: not in the cache at ${settings.cache}, and offline mode is on; unset HF_HUB_OFFLINE to download it`,
    );
  }

  try {
    const files = await (file ? findFile(client, revision, file) : findModel(client, revision));
    const { commit } = files[0];
    for (const remote of files) {
      const title = `Downloading ${repo}/${remote.name}`;
      const report = (done: number): void =>
        onProgress?.({ title, done, total: remote.size ?? done });
      await cache.add(remote, client.download(remote, report));
    }
    if (!file && !cache.has(commit, PREPROCESSOR)) await cache.markAbsent(commit, PREPROCESSOR);
    if (!file) await completeModel(client, cache, commit);
    await cache.setCommit(revision, commit);
    return pathAt(commit);
  } catch (error) {
    if (error instanceof InputError) throw new InputError(`${id}: ${error.message}`);
    if (!codeOf(error)) throw error;
    throw new InputError(
      `${id}: cannot write to the cache at ${settings.cache} (${causeOf(error)}); set HF_HUB_CACHE to another folder`,
    );
  }
}

function holdsModel(cache: HubCache, commit: string): boolean {
  return cache.has(commit, CONFIG) && WEIGHTS.some((name) => cache.has(commit, name));
}

/** Fetches the files that say how to prepare the model's input. */
async function completeModel(client: HubClient, cache: HubCache, commit: string): Promise<void> {
  // A config that cannot be read is reported by whoever opens the model.
  const config = await readJson(join(cache.snapshot(commit), CONFIG)).catch(() => undefined);
  const names = describesTextEncoder(config) ? [VOCABULARY_FILE, TOKENIZER_FILE] : [PREPROCESSOR];
  for (const name of names) {
    if (cache.has(commit, name) || cache.isAbsent(commit, name)) continue;
    const remote = await client.describe(commit, name);
    if (remote) await cache.add(remote, client.download(remote));
    else await cache.markAbsent(commit, name);
  }
}

async function findFile(client: HubClient, revision: string, name: string): Promise<RemoteFile[]> {
  const remote = await client.describe(revision, name);
  if (!remote) throw new InputError(`the Hub has no ${name} there; check the name`);
  return [remote];
}

/** All from one commit, with the weights last: a snapshot that has them is complete. */
async function findModel(client: HubClient, revision: string): Promise<RemoteFile[]> {
  const advice = 'check the name, or name a weight file in it, as in owner/name/model.pth';
  const config = await client.describe(revision, CONFIG);
  if (!config) throw new InputError(`the Hub has no ${CONFIG} there; ${advice}`);
  const preprocessor = await client.describe(config.commit, PREPROCESSOR);
  for (const name of WEIGHTS) {
    const weights = await client.describe(config.commit, name);
    if (weights) return preprocessor ? [config, preprocessor, weights] : [config, weights];
  }
  throw new InputError(`the Hub has no ${WEIGHTS.join(' or ')} there; ${advice}`);
}
