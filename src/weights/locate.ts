import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { InputError, UsageError } from '../system/errors.js';
import { packagePath, parseWith, readJson } from '../system/files.js';
import type { ProgressListener } from '../system/progress.js';
import { CONFIG_FILE, FORMAT_VERSION, WEIGHTS_FILE } from './model-folder.js';

const FOLDER_WEIGHTS = [WEIGHTS_FILE, 'pytorch_model.bin'];
const stamp = z.looseObject({ formatVersion: z.number().optional(), task: z.unknown().optional() });

/** Where a model is on the disk, with its settings as they were read. */
export interface ModelFiles {
  /** As the user gave it. */
  name: string;
  weightsPath: string;
  /** The task of a Pagewise model; `undefined` for another project's. */
  task?: string;
  config?: unknown;
  /** Hugging Face's `preprocessor_config.json`. */
  preprocessor?: unknown;
}

export function builtInNames(): string[] {
  return readdirSync(packagePath('builtin'));
}

export function builtInPath(name: string): string {
  return packagePath(`builtin/${name}`);
}

async function openFolder(name: string, folder: string, file?: string): Promise<ModelFiles> {
  const [configPath, preprocessorPath] = [CONFIG_FILE, 'preprocessor_config.json'].map((entry) =>
    join(folder, entry),
  );
  const weightsPath = file ?? FOLDER_WEIGHTS.map((entry) => join(folder, entry)).find(existsSync);
  if (!weightsPath || !existsSync(configPath)) {
    throw new InputError(`${name}: not a model, which needs ${CONFIG_FILE} and ${WEIGHTS_FILE}`);
  }
  const config = parseWith(stamp, await readJson(configPath), configPath);
  if (config.formatVersion === undefined) {
    const preprocessor = existsSync(preprocessorPath)
      ? await readJson(preprocessorPath)
      : undefined;
    return { name, weightsPath, config, preprocessor };
  }
  if (config.formatVersion > FORMAT_VERSION) {
    throw new InputError(
      `${name}: saved by a newer Pagewise, in format ${config.formatVersion}: upgrade`,
    );
  }
  return { name, weightsPath, config, task: String(config.task) };
}

async function openPath(name: string, path: string): Promise<ModelFiles> {
  if (statSync(path).isDirectory()) return openFolder(name, path);
  const inFolder =
    FOLDER_WEIGHTS.includes(basename(path)) && existsSync(join(dirname(path), CONFIG_FILE));
  return inFolder ? openFolder(name, dirname(path), path) : { name, weightsPath: path };
}

/** Finds a built-in model, a model or run folder, a weight file, or a Hub id, in that order. */
export async function locateModel(
  name: string,
  onProgress?: ProgressListener,
): Promise<ModelFiles> {
  if (builtInNames().includes(name)) {
    if (!existsSync(join(name, CONFIG_FILE))) return openFolder(name, builtInPath(name));
    throw new UsageError(
      `${name}: it is both a built-in and a model here: write ./${name} for yours, or rename it`,
    );
  }
  if (existsSync(name)) return openPath(name, name);
  // `runs/mistyped` has a Hub id's form, but a local name is not for the Hub to hear.
  const meantAsPath = existsSync(name.split('/')[0]);
  const { downloadModel, isHubId } = await import('./hub.js');
  if (isHubId(name) && !meantAsPath) return openPath(name, await downloadModel(name, onProgress));
  const known = builtInNames().join(', ');
  throw new InputError(`${name}: no such file or folder, and no built-in (${known}) or Hub id`);
}
