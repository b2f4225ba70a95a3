// The commands that make, score and export models.
import type { ClassEvaluation } from '../tasks/classify/evaluate.js';
import { check, evaluate, exportModel, type ExportOptions } from '../tasks/commands.js';
import type { DetectionEvaluation } from '../tasks/detect/evaluate.js';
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

function formatClassScores({ labels, confusion, accuracy }: ClassEvaluation): string {
  const rows = labels.flatMap((label, i) => {
    const [pages, given] = [sum(confusion[i]), sum(confusion.map((row) => row[i]))];
    return pages + given > 0
      ? [[label, pages, share(confusion[i][i], given), share(confusion[i][i], pages)]]
      : [];
  });
  return `${formatTable([['class', 'pages', 'precision', 'recall'], ...rows])}\naccuracy ${accuracy.toFixed(4)}`;
}

function formatDetectionScores({
  classes,
  map,
  map50,
  weightedF1,
  f1,
}: DetectionEvaluation): string {
  const rows = Object.entries(classes).map(([label, { objects, ap, ap50, weightedF1, f1 }]) => [
    label,
    objects,
    ...[ap, ap50, weightedF1, f1].map((score) => score.toFixed(3)),
  ]);
  const overall = Object.entries({ map, map50, weightedF1, f1 }).map(
    ([name, score]) => `${name} ${score.toFixed(4)}`,
  );
  return `${formatTable([['class', 'objects', 'ap', 'ap50', 'weightedF1', 'f1'], ...rows])}\n${overall.join(', ')}`;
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
  const text = scores.map === undefined ? formatClassScores(scores) : formatDetectionScores(scores);
  await print(`${text} on ${samples} ${split ? `${split} ` : ''}pages\n`);
}

export async function runCheck(data: string[], { json, ...flags }: ReportFlags): Promise<void> {
  const report = await check(data, { ...flags, onProgress });
  const { task, samples, classes, splits, problems } = report;
  for (const problem of problems) complain(problem);
  if (json) return print(`${JSON.stringify(report)}\n`);
  const parts = Object.entries(splits).map(([name, pages]) => `, ${pages} for ${name}`);
  const table = formatTable([
    ['class', task === 'detect' ? 'objects' : 'pages'],
    ...Object.entries(classes),
  ]);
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
