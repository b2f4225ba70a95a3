// The command `pagewise` as the manual's examples get it. See cut-short.js.
import { argv } from 'node:process';

const [command, task] = argv.slice(2);
const valueOf = (flag) => (argv.includes(flag) ? argv[argv.indexOf(flag) + 1] : undefined);

function setFlags(flags) {
  for (const [name, value] of Object.entries(flags)) {
    if (argv.includes(`--${name}`)) argv.splice(argv.indexOf(`--${name}`), 2);
    if (value !== undefined) argv.push(`--${name}`, String(value));
  }
}

if (command === 'train') {
  const { shortTraining } = await import('./cut-short.js');
  const [from, out, resume] = [valueOf('--from'), valueOf('--out'), argv.includes('--resume')];
  setFlags(shortTraining(task, { from, out, resume }));
}
if (command === 'synth') {
  const { shortSynth } = await import('./cut-short.js');
  setFlags(shortSynth(valueOf('--out'), { pages: valueOf('--pages') }));
} else if (!command.startsWith('-')) setFlags({ threads: 1 });
if (command === 'serve') setFlags({ port: 0 });

await import('../../dist/cli/main.js');
