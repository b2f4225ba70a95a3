import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

const MAIN = join(import.meta.dirname, '../dist/cli/main.js');

export const startCommand = (args, options = {}) =>
  spawn(process.execPath, [MAIN, ...args], options);

/** Runs the built command line to its end. */
export async function pagewise(args, options) {
  const child = startCommand(args, options);
  const read = async (stream) => Buffer.concat(await stream.toArray()).toString();
  const [stdout, stderr, [code]] = await Promise.all([
    read(child.stdout),
    read(child.stderr),
    once(child, 'close'),
  ]);
  return { stdout, stderr, code };
}
