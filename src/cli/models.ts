// The commands that make, score and export models.
import { join } from 'node:path';
import {
  check,
  evaluate,
  exportModel,
  type CheckOptions,
  type ExportOptions,
} from '../tasks/commands.js';
import type { EvaluateOptions } from '../tasks/options.js';
import { PROBLEMS_FILE } from '../training/problems.js';
import { train, type TrainingTask, type TrainOptions } from '../training/train.js';
import { formatDuration } from './progress-bar.js';
import { formatEvaluation, formatScores } from './scores.js';
import { bar, complain, formatTable, print } from './terminal.js';

export type ReportFlags = CheckOptions & EvaluateOptions & { json?: boolean };

const onProgress = bar.update;
const COUNTED = { classify: 'pages', detect: 'objects', extract: 'entities' };

export async function runTrain(
  task: TrainingTask,
  data: string[],
  flags: TrainOptions,
): Promise<void> {
  const onProblem = (problem: string): void => complain(`${problem} (left out)`);
  const { out, steps, seconds, validation, problems } = await train(task, data, {
    ...flags,
    onProgress,
    onProblem,
  });
  if (problems.length > 0)
    await print(`Left out: ${problems.length}, listed in ${join(out, PROBLEMS_FILE)}\n`);
  await print(
    `Trained for ${steps} steps in ${formatDuration(seconds)}: ${formatScores(validation.scores, 3)} on ${validation.samples} validation ${task === 'extract' ? 'documents' : 'pages'}.\n` +
      `The model is in ${out}\n`,
  );
}

export async function runEval(
  model: string,
  data: string[],
  { json, ...flags }: ReportFlags,
): Promise<void> {
  const scores = await evaluate(model, data, { ...flags, onProgress });
  const { samples, split, problems } = scores;
  for (const problem of problems) complain(`${problem} (left out)`);
  if (json) return print(`${JSON.stringify(scores)}\n`);
  const unit = scores.f1 !== undefined && scores.map === undefined ? 'documents' : 'pages';
  await print(`${formatEvaluation(scores)} on ${samples} ${split ? `${split} ` : ''}${unit}\n`);
}

export async function runCheck(data: string[], { json, ...flags }: ReportFlags): Promise<void> {
  const report = await check(data, { ...flags, onProgress });
  const { task, samples, classes, splits, problems } = report;
  for (const problem of problems) complain(problem);
  if (json) return print(`${JSON.stringify(report)}\n`);
  const parts = Object.entries(splits).map(([name, pages]) => `, ${pages} for ${name}`);
  const table = formatTable([['class', COUNTED[task]], ...Object.entries(classes)]);
  await print(
    `${table}\n${samples} ${task === 'extract' ? 'documents' : 'pages'} in ${Object.keys(classes).length} classes${parts.join('')}; ${problems.length} bad\n`,
  );
}

export async function runExport(
  model: string,
  { out, ...flags }: ExportOptions & { out: string },
): Promise<void> {
  await exportModel(model, out, { ...flags, onProgress });
}
