#!/usr/bin/env node
// Each command loads its code only when it runs, which keeps the start quick.
import { Command, CommanderError, Option } from 'commander';
import { causeOf, codeOf, UsageError } from '../system/errors.js';
import { packageVersion } from '../system/files.js';
import type { ExportOptions } from '../tasks/commands.js';
import type { SynthOptions } from '../tasks/synth.js';
import type { TrainingTask, TrainOptions } from '../training/train.js';
import { addAnalyzeCommand } from './analyze-command.js';
import { list, MODEL, number } from './flags.js';
import type { ReportFlags } from './models.js';
import { addServeCommand } from './serve-command.js';
import { bar, complain } from './terminal.js';

const program = new Command('pagewise')
  .description('Reads PDFs and scans offline, and trains on your own pages.')
  .version(packageVersion())
  .showHelpAfterError('(add --help for the options)')
  .exitOverride();

const DATA =
  'classes: a folder with a sub-folder for each, a CSV, or a label list; ' +
  'boxes: COCO, VOC, YOLO, Label Studio, cTDaR, CSV, FUNSD or DocBank; ' +
  'entities: FUNSD, CORD, SROIE, Kleister, Label Studio, or a CSV or JSON of values; ' +
  'pre-training: documents, folders of them, or tar shards';

addAnalyzeCommand(program);

program
  .command('train')
  .description('train a model on labelled pages, or pre-train one on any pages')
  .argument('<task>', 'classify, detect, extract, tokenizer, pretrain-dit or pretrain-docformer')
  .argument('<data...>', DATA)
  .option(
    '--from <model>',
    `${MODEL}; or a preset, such as dit-base or docformer-base, for random weights (default: the built-in)`,
  )
  .option('--out <folder>', 'a new folder for the run (default: runs/<task>-N)')
  .option('--val <data>', 'what to validate on (default: an eighth is set aside)')
  .option('--epochs <n>', 'passes over the data', number)
  .option('--minutes <n>', 'fit the schedule to this time instead', number)
  .option('--resume', 'go on with the run in --out')
  .option('--seed <n>', 'the same seed repeats a run (default: 0)', number)
  .option('--recipe <name>', "cpu, or the paper's (default: cpu)")
  .option('--learning-rate <rate>', 'the peak rate', number)
  .option('--batch-size <n>', 'pages a step', number)
  .option('--freeze <blocks>', 'how many of the first blocks stay as they are', number)
  .option(
    '--detector <kind>',
    'the heads that a backbone gets: cascade or mask-rcnn (default: cascade)',
  )
  .option('--binarize', 'have a detector see pages in black and white, for archival ones')
  .option(
    '--vision <model>',
    "the ResNet that a text encoder gets, or none (default: by the encoder's size)",
  )
  .option('--ocr', "have an extractor learn from OCR's words too, beside the labelled ones")
  .option(
    '--tokenizer <model>',
    'whose codes pretrain-dit predicts (default: one is trained first)',
  )
  .option('--objectives <names>', 'the tasks of pretrain-docformer, of mlm,ltr,tdi', list)
  .action(async (task: TrainingTask, data: string[], flags: TrainOptions) =>
    (await import('./models.js')).runTrain(task, data, flags),
  );

program
  .command('eval')
  .description('score a model on labelled pages')
  .argument('<model>', MODEL)
  .argument('<data...>', DATA)
  .option('--json', 'print one JSON object')
  .option(
    '--words <source>',
    "an extractor's words: given, ordered (in reading order) or read (by OCR)",
  )
  .action(async (model: string, data: string[], flags: ReportFlags) =>
    (await import('./models.js')).runEval(model, data, flags),
  );

program
  .command('check')
  .description('tell what a data set holds, and name every bad sample')
  .argument('<data...>', DATA)
  .option('--json', 'print one JSON object')
  .option('--task <task>', 'classify, detect or extract (default: found from the data)')
  .action(async (data: string[], flags: ReportFlags) =>
    (await import('./models.js')).runCheck(data, flags),
  );

program
  .command('export')
  .description('write a model as ONNX')
  .argument('<model>', MODEL)
  .requiredOption('--out <file>', 'the .onnx file to write')
  .option('--force', 'replace a file that is there')
  .action(async (model: string, flags: ExportOptions & { out: string }) =>
    (await import('./models.js')).runExport(model, flags),
  );

addServeCommand(program);

for (const command of program.commands) {
  const isExport = command.name() === 'export';
  if (!isExport) {
    const languages = new Option(
      '--lang <codes>',
      'the languages for OCR, as in deu+eng (default: eng)',
    ).argParser(list);
    languages.attributeName = () => 'languages';
    command.option('--password <password>', 'opens locked PDFs').addOption(languages);
  }
  command
    .option('--precision <precision>', `int8 or fp32 (default: ${isExport ? 'fp32' : 'int8'})`)
    .option('--device <device>', 'cpu')
    .option('--threads <n>', 'default: every core', number);
}

program
  .command('synth')
  .description('draw made-up pages, with their regions, table cells and words')
  .requiredOption('--pages <n>', 'how many', number)
  .requiredOption('--out <folder>', 'a new or empty folder')
  .option('--seed <n>', 'the same seed draws the same pages (default: 0)', number)
  .option(
    '--kinds <kinds>',
    'of article,report,manual,magazine,letter,form,slide (default: all)',
    list,
  )
  .action(async ({ out, ...flags }: SynthOptions & { out: string }) =>
    (await import('../tasks/synth.js')).synth(out, { ...flags, onProgress: bar.update }),
  );

// A reader such as `head` may leave early, which is no fault.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') complain(`standard output: ${causeOf(error)}`);
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else complain(causeOf(error), error instanceof UsageError ? 2 : 1);
} finally {
  bar.stop();
}
