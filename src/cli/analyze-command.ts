import { Option, type Command } from 'commander';
import { OUTPUT_FORMATS } from '../analysis/outputs/catalogue.js';
import type { AnalyzeFlags } from './analyze.js';
import { list, MODEL, repeated } from './flags.js';

export function addAnalyzeCommand(program: Command): void {
  program
    .command('analyze')
    .description("give each page's class, regions, words, entities and fields")
    .argument('<files...>', 'PDFs, images, or folders of them')
    .option('--only <parts>', 'what to compute, of class,regions,words,entities', list)
    .option('--model <model>', `replaces the built-in of its task: ${MODEL}`, repeated)
    .option('--words <path>', 'a word file, or a folder of them, in place of text layers and OCR')
    .option('--pages <ranges>', 'as in 1-3,7')
    .addOption(
      new Option(
        '--format <format>',
        'default: by the name in --out, else summary on a terminal, else json',
      ).choices(OUTPUT_FORMATS),
    )
    .option('--out <path>', 'a file, or a folder/ for a file for each document')
    .action(async (paths: string[], flags: AnalyzeFlags) =>
      (await import('./analyze.js')).runAnalyze(paths, flags),
    );
}
