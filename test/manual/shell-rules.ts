// What is done with each command of the manual. The first rule that fits decides, and one must.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ROOT } from './blocks.js';
import { SERVER } from './reader.js';

const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const HUB_ID = /\b(microsoft|google|google-bert|facebook|timm|sentence-transformers|HYPJUDY)\//;

/** The command line names the first flag that it does not know, and then runs nothing. */
async function checkFlags(command, reader) {
  const call = command.replace(/^.*?\b(?=pagewise )/, '').replace(/\s[|>&].*/, '');
  await expect(reader.type(`${call} --last-flag`)).rejects.toThrow("unknown option '--last-flag'");
  const [, task] = /^pagewise train (\S+)/.exec(call) ?? [];
  if (task) expect((await reader.type('pagewise train --help')).split(/[\s,]+/)).toContain(task);
}

const run = (command, reader) => reader.type(command.replace('train TASK', 'train classify'));

const RULES = [
  // .ci/run and .ci/install-check do these.
  [/^npm (ci|test|pack)$|^npm install (git\+\S+|@tesseract\.js-data\/\w+)$/, () => {}],
  [
    /^npm install \S+\.tgz$/,
    (command) => expect(command).toContain(`pagewise-${manifest.version}.tgz`),
  ],
  // Builds and benchmarks take too long.
  [/^npm run /, (command) => expect(manifest.scripts).toHaveProperty([command.split(' ')[2]])],
  [/^npx tsx /, (command) => expect(existsSync(join(ROOT, command.split(' ')[2]))).toBe(true)],
  // These need a download, or would listen beyond this machine.
  [/^pagewise .*--(lang|host) /, checkFlags],
  [new RegExp(`^pagewise .*${HUB_ID.source}`), checkFlags],
  [/^pagewise serve\b/, (command, reader) => reader.serve(command)],
  [/^pagewise /, run],
  [new RegExp(`^curl .*${SERVER.source}`), run],
];

export async function followCommand(command, reader) {
  const bare = command.replace(/^([A-Z_]+=(\$\(.*?\)|\S+) +)+/, '');
  const rule = RULES.find(([pattern]) => pattern.test(bare));
  if (!rule) throw new Error('no rule in test/manual/shell-rules.ts fits this command');
  await rule[1](command, reader);
}
