// Which folder a run gets, and the settings that it keeps there for `--resume`.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { causeOf, codeOf, InputError, UsageError } from '../system/errors.js';
import { formatJson, parseWith, readJson } from '../system/files.js';
import { jobSettingsSchema, type JobSettings } from '../tasks/job.js';
import { builtInNames } from '../weights/locate.js';
import { FORMAT_VERSION } from '../weights/model-folder.js';

const RUNS = 'runs';
const SETTINGS_FILE = 'run.json';

const storedSchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  task: z.string(),
  settings: jobSettingsSchema,
});

export interface RunPlan {
  out: string;
  settings: JobSettings;
  /** Makes the folder this run's. It fails if another run took the folder meanwhile. */
  claim: () => Promise<void>;
}

/** The next free `runs/<task>-N`, or the latest if it is to be resumed. */
function defaultFolder(task: string, resume: boolean): string {
  const names = existsSync(RUNS) ? readdirSync(RUNS) : [];
  const numbers = names.map((name) => Number(new RegExp(`^${task}-(\\d+)$`).exec(name)?.[1] ?? 0));
  const latest = Math.max(0, ...numbers);
  return join(RUNS, `${task}-${resume && latest > 0 ? latest : latest + 1}`);
}

/** Paths are kept whole, so that a run resumes from any working folder. */
function withFullPaths(given: Partial<JobSettings>): Partial<JobSettings> {
  const { from, tokenizer, val } = given;
  const whole = (model?: string): string | undefined =>
    model && !builtInNames().includes(model) && existsSync(model) ? resolve(model) : model;
  return { ...given, from: whole(from), tokenizer: whole(tokenizer), val: val && resolve(val) };
}

async function resumedSettings(
  path: string,
  task: string,
  given: Partial<JobSettings>,
): Promise<JobSettings> {
  const stored = parseWith(storedSchema, await readJson(path), path);
  const before: Record<string, unknown> = { task: stored.task, ...stored.settings };
  for (const [key, value] of Object.entries({ task, ...given })) {
    if (value === undefined || isDeepStrictEqual(value, before[key])) continue;
    throw new UsageError(
      `${path}: this run's ${key} is ${JSON.stringify(before[key] ?? 'the default')}, not ${JSON.stringify(value)}: ` +
        'leave the option out, or start a new run --from this one',
    );
  }
  return stored.settings;
}

export async function planRun(
  task: string,
  given: Partial<JobSettings>,
  { out: wanted, resume = false }: { out?: string; resume?: boolean },
): Promise<RunPlan> {
  const out = wanted ?? defaultFolder(task, resume);
  const path = join(out, SETTINGS_FILE);
  // An empty file is the claim of a run that was killed before it had begun.
  const isRun = existsSync(path) && statSync(path).size > 0;
  if (resume && isRun) {
    const settings = await resumedSettings(path, task, withFullPaths(given));
    return { out, settings, claim: () => Promise.resolve() };
  }
  const taken = (advice: string): UsageError =>
    new UsageError(`${out}: it is already in use: ${advice}`);
  if (existsSync(path) && !resume)
    throw taken('add --resume to go on with that run, or give another --out');
  if (
    existsSync(out) &&
    (!statSync(out).isDirectory() || readdirSync(out).some((name) => name !== SETTINGS_FILE))
  ) {
    throw taken('give a new or empty folder as --out');
  }

  const settings = jobSettingsSchema.parse(withFullPaths(given));
  const claim = async (): Promise<void> => {
    try {
      await mkdir(out, { recursive: true });
      const contents = formatJson({ formatVersion: FORMAT_VERSION, task, settings });
      await writeFile(path, contents, { flag: resume ? 'w' : 'wx' });
    } catch (error) {
      if (codeOf(error) === 'EEXIST') throw taken('another run began there just now');
      throw new InputError(`${out}: ${causeOf(error)}`);
    }
  };
  return { out, settings, claim };
}
