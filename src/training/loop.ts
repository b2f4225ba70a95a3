import { join } from 'node:path';
import { clippingScale, globalNorm } from '../nn/adamw.js';
import { Backpropagation, type MicroBatch } from '../nn/backpropagation.js';
import { Optimizer } from '../nn/optimizer.js';
import { learningRateAt } from '../nn/schedule.js';
import { InputError } from '../system/errors.js';
import type { ProgressListener } from '../system/progress.js';
import type { TrainingJob, Validation } from '../tasks/job.js';
import { floats } from '../tensor/array.js';
import { Random } from '../tensor/random.js';
import { batches, stepsPerEpoch } from './batches.js';
import { freshState, type RunState } from './checkpoint.js';
import { RunFolder } from './run-folder.js';

/** Saving and, under a time limit, validating each take at most this share of a run. */
const OVERHEAD = 1 / 20;
const LOG_ROWS_PER_EPOCH = 20;

export interface LoopOptions {
  out: string;
  seed: number;
  /** Fits the schedule to this time, in place of the recipe's epochs. */
  minutes?: number;
  /** When the run's time began to count, by `performance.now()`. */
  startedAt?: number;
  threads?: number;
  onProgress?: ProgressListener;
  /** Saves whatever else belongs with each checkpoint. */
  onSave?: () => Promise<void>;
}

/** Work that recurs, such as saving, and is due once it has become cheap beside the time between. */
class Chore {
  private endedAt = 0;
  seconds = 0;

  get due(): boolean {
    return ((performance.now() - this.endedAt) / 1000) * OVERHEAD >= this.seconds;
  }

  async do<T>(work: () => Promise<T>): Promise<T> {
    const start = performance.now();
    const result = await work();
    this.endedAt = performance.now();
    this.seconds = (this.endedAt - start) / 1000;
    return result;
  }
}

function isBetter(candidate: Validation, best?: Validation): boolean {
  if (!best) return true;
  const [score, bestScore] = [candidate, best].map(({ scores }) => Object.values(scores)[0]);
  return score > bestScore || (score === bestScore && candidate.loss < best.loss);
}

/** A step whose pages were all bad has no loss of its own. */
function latestLoss({ recentLosses, log, best }: RunState): number {
  return recentLosses.at(-1) ?? log.at(-1)?.loss ?? best?.validation.loss ?? 0;
}

function describe(state: RunState, epoch: number): string {
  const { log, best } = state;
  const latest = log.findLast((row) => row.validation)?.validation ?? best?.validation;
  const scores = Object.entries(latest?.scores ?? {}).map(([name, x]) => `${name} ${x.toFixed(3)}`);
  return [`epoch ${epoch}`, `loss ${latestLoss(state).toFixed(3)}`, ...scores].join(', ');
}

async function runPrelude(
  prelude: NonNullable<TrainingJob['prelude']>,
  { out, minutes, ...options }: LoopOptions,
): Promise<void> {
  const job = await prelude.prepare();
  await runTraining(job, {
    ...options,
    out: join(out, prelude.name),
    minutes: minutes && minutes * prelude.timeShare,
    startedAt: performance.now(),
  }).finally(() => job.close?.());
}

/** The one training loop. It goes on from the checkpoint in `out`, if there is one. */
export async function runTraining(job: TrainingJob, options: LoopOptions): Promise<RunState> {
  const { out, seed, minutes, startedAt = performance.now(), threads, onProgress } = options;
  const { recipe, trainables, substitute, terms, statistics } = job;
  const optimizer = new Optimizer(trainables, { threads });
  const folder = new RunFolder(out, job, optimizer.moments);
  const restored = await folder.restore();
  if (restored?.finished) return restored;
  if (!restored && job.prelude) await runPrelude(job.prelude, options);
  if (!restored) await job.warmUp?.();

  const state = restored ?? freshState(job.dataFingerprint);
  const secondsBefore = state.seconds;
  const clock = (): number => secondsBefore + (performance.now() - startedAt) / 1000;
  const perEpoch = stepsPerEpoch(job);
  const [saving, validating, reporting] = [new Chore(), new Chore(), new Chore()];
  /** How much of the schedule lies behind, from 0 to 1. A time limit leaves room for the end. */
  const progressAt = (step: number): number => {
    if (minutes === undefined) return step / (recipe.epochs * perEpoch);
    const room = 60 * minutes - state.firstStepAt - saving.seconds - validating.seconds;
    return room > 0 ? (clock() - state.firstStepAt) / room : 1;
  };

  const stopIfDiverged = async (...values: number[]): Promise<void> => {
    if (values.every(Number.isFinite)) return;
    await folder.saveResults(state);
    throw new InputError(
      `the loss is no longer a finite number at step ${state.step}: the last good weights are ` +
        `kept in ${out}; try a lower --learning-rate`,
    );
  };

  const validate = async (): Promise<Validation> => {
    const { pictures, ...validation } = await validating.do(() => job.validate());
    await stopIfDiverged(validation.loss);
    if (isBetter(validation, state.best?.validation)) {
      state.best = { step: state.step, validation };
      folder.markBest(pictures);
    }
    return { ...validation, classes: undefined };
  };

  const parameters = trainables.map(({ parameter }) => parameter);
  const backpropagation = await Backpropagation.compile(job.loss, parameters, {
    threads,
    substitute,
    terms,
    statistics,
  });
  const learn = async (batch: MicroBatch[], progress: number, rate: number): Promise<void> => {
    const fed = { progress: floats([], [progress]) };
    const pass = await backpropagation.run(
      batch.map(({ feeds, samples }) => ({ feeds: { ...feeds, ...fed }, samples })),
      new Random(seed, 'noise', state.step),
    );
    const norm = globalNorm(pass.gradients);
    await stopIfDiverged(pass.loss, norm);
    // Saved here, before the update, weights are known to give a finite loss.
    state.seconds = clock();
    if (saving.due) await saving.do(() => folder.save(state).then(options.onSave));

    await optimizer.update(
      pass.gradients,
      state.step + 1,
      rate,
      clippingScale(norm, recipe.clipNorm),
    );
    state.recentLosses.push(pass.loss);
    for (const [name, term] of Object.entries(pass.terms)) {
      state.recentTerms[name] = (state.recentTerms[name] ?? 0) + term;
    }
  };

  try {
    // The starting weights compete too, so a run never hands back less than it began with.
    if (!restored) {
      await validate();
      state.firstStepAt = clock();
    }
    for await (const batch of batches(job, seed, state.step)) {
      const midway = Math.min(progressAt(state.step + 0.5), 1);
      const learningRate = learningRateAt(midway, recipe);
      const epoch = Math.floor(state.step / perEpoch) + 1;
      if (batch.length > 0) await learn(batch, midway, learningRate);
      state.step++;

      const progress = Math.min(progressAt(state.step), 1);
      const endOfEpoch = state.step % perEpoch === 0 && (minutes === undefined || validating.due);
      const validation = endOfEpoch || progress === 1 ? await validate() : undefined;
      if (validation || state.recentLosses.length >= perEpoch / LOG_ROWS_PER_EPOCH) {
        const losses = state.recentLosses.splice(0);
        const mean =
          losses.length > 0
            ? losses.reduce((sum, x) => sum + x) / losses.length
            : latestLoss(state);
        state.log.push({
          step: state.step,
          epoch,
          seconds: clock(),
          learningRate,
          loss: mean,
          terms: Object.fromEntries(
            Object.entries(state.recentTerms).map(([name, sum]) => [name, sum / losses.length]),
          ),
          validation,
        });
        state.recentTerms = {};
        if (reporting.due) await reporting.do(() => folder.saveReports(state));
      }
      onProgress?.({
        title: 'Training',
        done: progress,
        total: 1,
        detail: describe(state, epoch),
      });
      if (progress === 1) break;
    }
  } finally {
    await Promise.all([backpropagation.close(), optimizer.close()]);
  }
  Object.assign(state, { seconds: clock(), finished: true });
  await folder.save(state);
  return state;
}
