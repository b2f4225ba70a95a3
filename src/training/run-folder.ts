import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { removePartials, writeAtomically } from '../system/atomic-write.js';
import { liveTensors, type TrainingJob, type Validation } from '../tasks/job.js';
import type { FloatArray } from '../tensor/array.js';
import { weightsOf } from '../weights/assign.js';
import { writeModelFolder, type Weights } from '../weights/model-folder.js';
import { restoreCheckpoint, writeCheckpoint, type LogRow, type RunState } from './checkpoint.js';
import { plotConfusion, plotCurves } from './plots.js';

function formatLog(log: readonly LogRow[]): string {
  const scoreNames = Object.keys(log.find((row) => row.validation)?.validation?.scores ?? {});
  const termNames = [...new Set(log.flatMap(({ terms }) => Object.keys(terms)))];
  const short = (value?: number): number | undefined => value && Number(value.toPrecision(6));
  return stringify([
    [
      'step',
      'epoch',
      'seconds',
      'learning_rate',
      'loss',
      'validation_loss',
      ...scoreNames,
      ...termNames.map((name) => `${name}_loss`),
    ],
    ...log.map(({ step, epoch, seconds, learningRate, loss, terms, validation }) => {
      const scores = scoreNames.map((name) => validation?.scores[name]);
      return [
        step,
        epoch,
        ...[seconds, learningRate, loss, validation?.loss, ...scores].map(short),
        ...termNames.map((name) => short(terms[name])),
      ];
    }),
  ]);
}

function formatCard({ config, provenance, samples }: TrainingJob, { best }: RunState): string {
  const scores = Object.entries(best?.validation.scores ?? {}).map(
    ([name, score]) =>
      `- Validation ${name} at step ${best?.step}: ${score.toFixed(4)}, on ${best?.validation.samples} ` +
      'samples. They also chose these weights, so new pages may score lower.',
  );
  const facts = [`Training samples: ${samples}.`, ...provenance].map((line) => `- ${line}`);
  return [`# A Pagewise model for \`${config.task}\``, '', ...facts, ...scores, ''].join('\n');
}

/** What a run keeps on the disk. The folder itself is the model with the best weights. */
export class RunFolder {
  private readonly checkpointPath: string;
  private readonly arrays: Map<string, FloatArray>;
  private unsavedBest?: Weights;
  private unsavedPictures?: Validation['pictures'];

  constructor(
    readonly path: string,
    private readonly job: TrainingJob,
    optimizerState: ReadonlyMap<string, FloatArray>,
  ) {
    this.checkpointPath = join(path, 'checkpoint.safetensors');
    this.arrays = new Map([...weightsOf(job.model), ...optimizerState]);
  }

  /** Puts the weights and the optimiser back as the last checkpoint has them, if there is one. */
  async restore(): Promise<RunState | undefined> {
    if (existsSync(this.path)) await removePartials(this.path);
    if (!existsSync(this.checkpointPath)) return undefined;
    return restoreCheckpoint(this.checkpointPath, this.arrays, this.job.dataFingerprint);
  }

  /** Keeps a copy of the present weights, for the next save to write. */
  markBest(pictures?: Validation['pictures']): void {
    const changing = new Set(liveTensors(this.job).map(({ value }) => value));
    this.unsavedBest = weightsOf(this.job.model);
    for (const [name, value] of this.unsavedBest) {
      if (changing.has(value)) this.unsavedBest.set(name, { ...value, data: value.data.slice() });
    }
    this.unsavedPictures = pictures;
  }

  /** The best weights, the log and the plots. */
  async saveResults(state: RunState): Promise<void> {
    const { config } = this.job;
    const weights = this.unsavedBest;
    if (weights)
      await writeModelFolder(this.path, { config, weights, card: formatCard(this.job, state) });
    for (const [name, bytes] of (await this.unsavedPictures?.()) ?? []) {
      await writeAtomically(join(this.path, name), bytes);
    }
    this.unsavedBest = this.unsavedPictures = undefined;
    await this.saveReports(state);
  }

  /** The log and the plots, which may be ahead of the checkpoint. */
  async saveReports({ log, best }: RunState): Promise<void> {
    await writeAtomically(join(this.path, 'log.csv'), formatLog(log));
    await writeAtomically(join(this.path, 'curves.svg'), plotCurves(log));
    const classes = best?.validation.classes;
    if (classes) await writeAtomically(join(this.path, 'confusion.svg'), plotConfusion(classes));
  }

  /** The checkpoint comes last: a run that resumes from the one before writes the rest again. */
  async save(state: RunState): Promise<void> {
    await this.saveResults(state);
    const { config, model } = this.job;
    await writeModelFolder(join(this.path, 'last'), { config, weights: weightsOf(model) });
    await writeCheckpoint(this.checkpointPath, this.arrays, state);
  }
}
