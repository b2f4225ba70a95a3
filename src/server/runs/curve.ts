import { parse } from 'csv-parse/sync';
import { readText } from '../../system/files.js';

export interface Curve {
  /** The name of the score that picks the best weights. */
  scoreName?: string;
  points: { step: number; loss: number; validationLoss?: number; score?: number }[];
}

const numberIn = (cell?: string): number | undefined => (cell ? Number(cell) : undefined);

/** Reads a run's `log.csv`. */
export async function readCurve(path: string): Promise<Curve> {
  const [header, ...rows] = parse(await readText(path));
  const [step, loss, validation] = ['step', 'loss', 'validation_loss'].map((name) =>
    header.indexOf(name),
  );
  // The scores follow the validation loss, once there are any, and the terms of the loss follow them.
  const scoreName = header.at(validation + 1)?.endsWith('_loss')
    ? undefined
    : header[validation + 1];
  const points = rows.map((row) => ({
    step: Number(row[step]),
    loss: Number(row[loss]),
    validationLoss: numberIn(row[validation]),
    score: scoreName ? numberIn(row[validation + 1]) : undefined,
  }));
  return { scoreName, points };
}
