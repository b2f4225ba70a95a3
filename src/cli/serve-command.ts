import { Option, type Command } from 'commander';
import { MODEL, number, repeated } from './flags.js';
import type { ServeFlags } from './serve.js';

export function addServeCommand(program: Command): void {
  const token = new Option(
    '--token <token>',
    'what requests must give; needed off loopback, and safer in the environment',
  ).env('PAGEWISE_TOKEN');
  program
    .command('serve')
    .description('serve the viewer and the HTTP API')
    .option('--port <n>', '0 takes any free one (default: 8420)', number)
    .option('--host <address>', 'where to listen (default: 127.0.0.1)')
    .addOption(token)
    .option('--allow-host <name>', "a name for the server, such as a proxy's", repeated)
    .option('--model <model>', `replaces the built-in of its task: ${MODEL}`, repeated)
    .option('--corrections <folder>', 'for corrections and runs (default: pagewise-corrections)')
    .option('--queue <n>', 'how many requests may wait (default: 16)', number)
    .option('--max-megabytes <n>', 'the largest file to take (default: 100)', number)
    .action(async (flags: ServeFlags) => (await import('./serve.js')).runServe(flags));
}
