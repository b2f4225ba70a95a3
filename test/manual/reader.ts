import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { ROOT } from './blocks.js';
import { provideFiles } from './fixtures.js';

export const SERVER = /http:\/\/(localhost|127\.0\.0\.1):\d+/g;

/** Someone who follows one page of the manual from top to bottom, in a folder of their own. */
export class Reader {
  constructor(folder, starts) {
    const [bin, library] = ['.bin', 'pagewise'].map((name) => join(folder, 'node_modules', name));
    for (const path of [bin, library]) mkdirSync(path, { recursive: true });
    const script = (name, line) =>
      writeFileSync(join(bin, name), `#!/bin/sh\nexec ${line} "$@"\n`, { mode: 0o755 });
    script('pagewise', `node "${import.meta.dirname}/cut-short-command.js"`);
    // An answer of 400 or more must fail the example.
    script('curl', `env PATH="${process.env.PATH}" curl --fail --noproxy '*'`);
    const entry = pathToFileURL(join(import.meta.dirname, 'cut-short.js'));
    writeFileSync(join(library, 'index.js'), `export * from '${entry}';`);
    writeFileSync(join(library, 'package.json'), '{ "type": "module", "main": "index.js" }');
    symlinkSync(join(ROOT, 'dist'), join(library, 'dist'));
    const env = {
      ...process.env,
      PATH: `${bin}:${process.env.PATH}`,
      HF_HUB_OFFLINE: '1',
      MANUAL_STARTS: JSON.stringify(starts),
    };
    this.folder = folder;
    this.shell = { cwd: folder, env };
  }

  /** Gives what the command printed, and throws if it fails. */
  async type(command) {
    await provideFiles(this.folder, command);
    const args = ['-o', 'pipefail', '-c', await this.withServer(command)];
    return (await promisify(execFile)('bash', args, this.shell)).stdout;
  }

  /** One that names another host is left to the compiler. */
  async runProgram(javascript) {
    if (/https?:/.test(javascript.replace(SERVER, ''))) return;
    await provideFiles(this.folder, javascript);
    writeFileSync(join(this.folder, 'example.mjs'), await this.withServer(javascript));
    await this.type('node example.mjs');
  }

  /** The server stays for the examples that follow, on a free port that replaces the one they name. */
  async serve(command) {
    await this.leave();
    await provideFiles(this.folder, command);
    const server = spawn('bash', ['-c', `exec env ${command.replace(/&$/, '')}`], this.shell);
    const complaints = text(server.stderr);
    const ended = once(server, 'exit');
    this.stopServer = () => server.kill() && ended;
    const [greeting] = await Promise.race([once(server.stdout, 'data'), ended]);
    this.url = String(greeting).match(SERVER)?.[0];
    if (!this.url) throw new Error(await complaints);
  }

  async leave() {
    await this.stopServer?.();
  }

  async withServer(example) {
    if (!example.match(SERVER)) return example;
    if (!this.url) await this.serve('pagewise serve');
    return example.replace(SERVER, this.url);
  }
}
