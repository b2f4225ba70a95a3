// The commands that make, score and export models.
import { check, evaluate, exportModel, type ExportOptions } from '../tasks/commands.js';
import type { CommonOptions } from '../tasks/options.js';
import { train, type TrainingTask, type TrainOptions } from '../training/train.js';
import { formatDuration } from './progress-bar.js';
import { bar, complain, formatTable, print } from './terminal.js';

export type ReportFlags = CommonOptions & { json?: boolean };

const onProgress = bar.update;
const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
const share = (part: number, whole: number): string =>
  whole > 0 ? (part / whole).toFixed(3) : '-';

export async function runTrain(
  task: TrainingTask,
  data: string[],
  flags: TrainOptions,
): Promise<void> {
  const onProblem = (problem: string): void => complain(`${problem} (left out)`);
  const { out, steps, seconds, validation } = await train(task, data, {
    ...flags,
    onProgress,
    onProblem,
  });
  const scores = Object.entries(validation.scores).map(
    ([name, score]) => `${name} ${score.toFixed(3)}`,
  );
  await print(
    `Trained for ${steps} steps in ${formatDuration(seconds)}: ${scores.join(', ')} on ${validation.samples} validation pages.\n` +
      `The model is in ${out}\n`,
  );
}

export async function runEval(
  model: string,
  data: string[],
  { json, ...flags }: ReportFlags,
): Promise<void> {
  const scores = await evaluate(model, data, { ...flags, onProgress });
  const { samples, accuracy, split, labels, confusion, problems } = scores;
  for (const problem of problems) complain(`${problem} (left out)`);
  if (json) return print(`${JSON.stringify(scores)}\n`);
  const rows = labels.flatMap((label, i) => {
    const [pages, given] = [sum(confusion[i]), sum(confusion.map((row) => row[i]))];
    return pages + given > 0
      ? [[label, pages, share(confusion[i][i], given), share(confusion[i][i], pages)]]
      : [];
  });
  const table = formatTable([['class', 'pages', 'precision', 'recall'], ...rows]);
  await print(
    `${table}\naccuracy ${accuracy.toFixed(4)} on ${samples} ${split ? `${split} ` : ''}pages\n`,
  );
}

export async function runCheck(data: string[], { json, ...flags }: ReportFlags): Promise<void> {
  const report = await check(data, { ...flags, onProgress });
  const { samples, classes, splits, problems } = report;
  for (const problem of problems) complain(problem);
  if (json) return print(`${JSON.stringify(report)}\n`);
  const parts = Object.entries(splits).map(([name, pages]) => `, ${pages} for ${name}`);
  const table = formatTable([['class', 'pages'], ...Object.entries(classes)]);
  await print(
    `${table}\n${samples} pages in ${Object.keys(classes).length} classes${parts.join('')}; ${problems.length} bad\n`,
  );
}

export async function runExport(
  model: string,
  { out, ...flags }: ExportOptions & { out: string },
): Promise<void> {
  await exportModel(model, out, { ...flags, onProgress });
}
