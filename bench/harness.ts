import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { formatTable } from '../src/cli/terminal.js';
import { packagePath } from '../src/system/files.js';

export const DATA = process.env.PAGEWISE_DATA ?? packagePath('../shared/data');
/** What the benchmark makes, and keeps for its next run. */
export const WORK = packagePath('.cache/bench');
mkdirSync(WORK, { recursive: true });

export function python(): string {
  if (process.env.PAGEWISE_PYTHON) return process.env.PAGEWISE_PYTHON;
  const path = packagePath('.venv/bin/python');
  const install = [
    '-m',
    'pip',
    'install',
    '--quiet',
    '-r',
    packagePath('reference/requirements.txt'),
  ];
  if (!existsSync(path))
    execFileSync('python3', ['-m', 'venv', packagePath('.venv')], { stdio: 'inherit' });
  execFileSync(path, install, { stdio: 'inherit' });
  return (process.env.PAGEWISE_PYTHON = path);
}

/** Runs a script of reference/peers. */
export function runPeer<T>(script: string, args: (string | number)[], input?: unknown): T {
  return runPython(python(), `peers/${script}`, args, input);
}

/** Runs a script of reference/, and gives the JSON on the last line that it prints. */
export function runPython<T>(
  interpreter: string,
  script: string,
  args: (string | number)[],
  input?: unknown,
): T {
  const command = [packagePath(`reference/${script}.py`), ...args.map(String)];
  const output = execFileSync(interpreter, command, {
    maxBuffer: Infinity,
    input: JSON.stringify(input),
    stdio: 'pipe',
    encoding: 'utf8',
  });
  return JSON.parse(output.trim().split('\n').at(-1) ?? '') as T;
}

export async function secondsOf(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Samples the memory: on Linux, a child's own high-water mark starts from its parent's. */
const REPORT_PEAK = `data:text/javascript,let peak = 0;
  setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 20).unref();
  process.on('exit', () => console.error(peak));`;

/** Runs the built command from a cold start. */
export function runCommand(args: string[], env = {}): { seconds: number; megabytes: number } {
  const start = performance.now();
  const { status, stderr } = spawnSync(
    process.execPath,
    ['--import', REPORT_PEAK, packagePath('dist/cli/main.js'), ...args],
    { stdio: ['ignore', 'ignore', 'pipe'], encoding: 'utf8', env: { ...process.env, ...env } },
  );
  if (status !== 0) throw new Error(stderr);
  const megabytes = Math.round(Number(stderr.trim().split('\n').at(-1)) / 1e6);
  return { seconds: (performance.now() - start) / 1000, megabytes };
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function report(title: string, rows: (string | number)[][]): void {
  console.log(`\n${title}\n${formatTable(rows)}`);
}

export const times = (ratio: number): string => `${ratio.toFixed(2)}x`;
export const workPath = (name: string): string => join(WORK, name);
