import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, vi } from 'vitest';
import { startCommand } from '../command.js';

export const SAMPLE_PATH = join(import.meta.dirname, '../../samples/sample.pdf');
export const SAMPLE = readFileSync(SAMPLE_PATH);

const started = [];
afterAll(() => started.forEach((child) => child.kill('SIGKILL')));

export const until = (condition) => vi.waitUntil(condition, { timeout: 120_000, interval: 20 });

export function isRunning(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).includes(
      'Z',
    );
  } catch {
    return false;
  }
}

/** Starts the built `pagewise serve` on a free port. */
export async function serve(corrections, args = [], options = {}) {
  const flags = ['--port', '0', '--threads', '1', '--corrections', corrections, ...args];
  const child = startCommand(['serve', ...flags], options);
  started.push(child);
  let errors = '';
  child.stderr.on('data', (chunk) => (errors += chunk));
  const ended = once(child, 'exit').then(([code]) => code);
  const [line] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    ended.then(() => Promise.reject(new Error(errors))),
  ]);
  const url = /http\S+/.exec(line)[0];
  const call = (path, { json, ...init } = {}) =>
    fetch(url + path, { body: JSON.stringify(json), ...init });
  return {
    url,
    child,
    ended,
    call,
    errors: () => errors,
    get: async (path) => (await call(path)).json(),
    analyze: (query, body = SAMPLE, init = {}) =>
      call(`/v1/analyze?${query}`, { method: 'POST', body, ...init }),
    /** A request with any headers, which the caller ends. */
    open(path, headers, method = 'POST') {
      const sent = request(url + path, { method, headers, agent: false });
      sent.on('error', () => {}).flushHeaders();
      return { sent, answer: new Promise((resolve) => sent.once('response', resolve)) };
    },
    /** The ids of the server's own child processes that run `script`. */
    children: (script) =>
      execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
        .split('\n')
        .map((row) => row.trim().split(/\s+/))
        .filter(
          ([, parent, ...command]) => parent === `${child.pid}` && command.join().includes(script),
        )
        .map(([pid]) => Number(pid)),
    stop: () => (child.kill('SIGTERM'), ended),
  };
}
