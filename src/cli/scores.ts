// Scores as tables, for people to read.
import type { ClassEvaluation } from '../tasks/classify/evaluate.js';
import type { Evaluation } from '../tasks/commands.js';
import type { DetectionEvaluation } from '../tasks/detect/evaluate.js';
import type { ExtractionEvaluation } from '../tasks/extract/evaluate.js';
import { formatTable } from './terminal.js';

const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0);
const share = (part: number, whole: number): string =>
  whole > 0 ? (part / whole).toFixed(3) : '-';

export function formatScores(scores: Readonly<Record<string, number>>, digits: number): string {
  return Object.entries(scores)
    .map(([name, score]) => `${name} ${score.toFixed(digits)}`)
    .join(', ');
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
  return `${formatTable([['class', 'objects', 'ap', 'ap50', 'weightedF1', 'f1'], ...rows])}\n${formatScores({ map, map50, weightedF1, f1 }, 4)}`;
}

function formatExtractionScores({
  classes,
  pairs,
  precision,
  recall,
  f1,
}: ExtractionEvaluation): string {
  const rows = Object.entries({ ...classes, ...(pairs && { '(linked pairs)': pairs }) }).map(
    ([label, scores]) => [
      label,
      scores.expected,
      ...[scores.precision, scores.recall, scores.f1].map((score) => score.toFixed(3)),
    ],
  );
  return `${formatTable([['label', 'expected', 'precision', 'recall', 'f1'], ...rows])}\n${formatScores({ precision, recall, f1 }, 4)}`;
}

export function formatEvaluation(scores: Evaluation): string {
  if (scores.pretrainingLoss !== undefined) {
    const own = Object.entries(scores).filter(
      ([name]) => name !== 'samples' && name !== 'problems',
    );
    return formatScores(Object.fromEntries(own), 4);
  }
  if (scores.accuracy !== undefined) return formatClassScores(scores);
  return scores.map === undefined ? formatExtractionScores(scores) : formatDetectionScores(scores);
}
