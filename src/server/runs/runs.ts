import type { ChildProcess } from 'node:child_process';
import { causeOf } from '../../system/errors.js';
import { formatJson } from '../../system/files.js';
import type { Progress } from '../../system/progress.js';
import { MODEL_TASKS, type ModelTask } from '../../tasks/model-task.js';
import type { CommonOptions } from '../../tasks/options.js';
import { CONFIG_FILE } from '../../weights/model-folder.js';
import { endOf, startChild } from '../child.js';
import type { Folder } from '../corrections/folder.js';
import type { CorrectionStore } from '../corrections/store.js';
import { DATA_PATHS } from '../corrections/training-files.js';
import type { NoticeListener } from '../options.js';
import { oneAtATime } from '../queue.js';
import { Refusal } from '../refusal.js';
import type { Workers } from '../workers/workers.js';
import type { BaseModel } from './base-models.js';
import { readCurve, type Curve } from './curve.js';
import type { RunOrder } from './main.js';
import {
  runSchema,
  TASKS,
  type Run,
  type RunNews,
  type RunRequest,
  type RunStatus,
} from './run.js';

interface Surroundings {
  folder: Folder;
  store: CorrectionStore;
  workers: Workers;
  bases: Record<ModelTask, BaseModel>;
  options: Pick<CommonOptions, 'threads' | 'precision' | 'languages'>;
  onNotice?: NoticeListener;
}

interface Active {
  run: Run;
  child: ChildProcess;
  ended: Promise<void>;
  progress?: Progress;
}

/** The training runs on the corrections, one at a time, and which of them the server uses. */
export class Runs {
  private readonly runs = new Map<string, Run>();
  private readonly inTurn = oneAtATime();
  private active?: Active;

  constructor(private readonly around: Surroundings) {}

  /** Loads the models. A run that was in use stays so, unless `--model` names another for its task. */
  async open(): Promise<void> {
    const { folder, bases, workers, onNotice } = this.around;
    for (const name of (await folder.list('runs')).filter((name) => name.endsWith('.json'))) {
      const run = await folder.read(`runs/${name}`, runSchema);
      if (run.state === 'running') run.state = 'stopped';
      run.isInUse &&= this.hasModel(run) && !bases[TASKS[run.lesson]].given;
      if (run.isInUse) onNotice?.(`using the model in ${folder.path(`runs/${run.id}`)}`);
      this.runs.set(run.id, run);
    }
    await workers.load(this.modelsWith(this.inUse()));
  }

  /** The latest first. */
  list(): RunStatus[] {
    return [...this.runs.values()]
      .map((run) => ({
        ...run,
        hasModel: this.hasModel(run),
        progress: run === this.active?.run ? this.active.progress : undefined,
      }))
      .sort((a, b) => b.startedAt.localeCompare(a.startedAt));
  }

  async curve(id: string): Promise<Curve> {
    const { folder } = this.around;
    const log = `runs/${this.runOf(id).id}/log.csv`;
    return folder.has(log) ? readCurve(folder.path(log)) : { points: [] };
  }

  start({ lesson, minutes }: RunRequest): Promise<Run> {
    const { folder, store, bases, options } = this.around;
    return this.inTurn(async () => {
      if (this.active) throw new Refusal(409, 'a run is under way: wait for it, or stop it');
      await store.refresh();
      const { pages, lack } = store.tally(lesson);
      if (lack) throw new Refusal(422, `there is too little to train on: ${lack}`);
      const numbers = (await folder.list('runs')).map((name) => Number(/\d+/.exec(name) ?? 0));
      const id = `${lesson}-${Math.max(0, ...numbers) + 1}`;
      const startedAt = new Date().toISOString();
      const run: Run = {
        id,
        lesson,
        minutes,
        startedAt,
        pages,
        state: 'running',
        isInUse: false,
        problems: [],
      };
      await this.save(run);
      const task = TASKS[lesson];
      const settings = {
        ...options,
        minutes,
        from: bases[task].given,
        out: folder.path(`runs/${id}`),
      };
      this.active = this.launch(run, [task, folder.path(DATA_PATHS[lesson]), settings]);
      return run;
    });
  }

  /** Stops the run with this id if it is under way, or without one, whichever is. */
  stop(id?: string): Promise<void> {
    return this.inTurn(async () => {
      const { active } = this;
      if (!active || (id !== undefined && active.run !== this.runOf(id))) return;
      active.child.kill('SIGKILL');
      await active.ended;
    });
  }

  /** Switches to a run's model, or back to the one that the server would use without it. */
  use(id: string, isInUse: boolean): Promise<void> {
    return this.inTurn(async () => {
      const run = this.runOf(id);
      if (run.isInUse === isInUse) return;
      if (!this.hasModel(run)) throw new Refusal(409, 'this run has no finished model');
      const rivals = this.inUse().filter(({ lesson }) => TASKS[lesson] === TASKS[run.lesson]);
      const others = this.inUse().filter((other) => !rivals.includes(other));
      await this.around.workers.load(this.modelsWith(isInUse ? [...others, run] : others));
      for (const rival of rivals) rival.isInUse = false;
      run.isInUse = isInUse;
      for (const each of this.runs.values()) await this.save(each);
    });
  }

  remove(id: string): Promise<void> {
    return this.inTurn(async () => {
      const { isInUse, state } = this.runOf(id);
      if (isInUse || state === 'running')
        throw new Refusal(409, 'this run is in use or under way: end that first');
      for (const name of [id, `${id}.json`]) await this.around.folder.remove(`runs/${name}`);
      this.runs.delete(id);
    });
  }

  private launch(run: Run, order: RunOrder): Active {
    const child = startChild('runs/main.js');
    const ended = endOf(child).then(async (cause) => {
      if (!child.killed) run.error ??= `the training process ended (${cause}): is memory short?`;
      run.state = run.validation ? 'done' : run.error ? 'failed' : 'stopped';
      this.active = undefined;
      await this.save(run).catch((error) => this.around.onNotice?.(`${run.id}: ${causeOf(error)}`));
    });
    const active: Active = { run, child, ended };
    child.on('message', ({ progress, problem, ...outcome }: RunNews) => {
      if (progress) active.progress = progress;
      else if (problem) run.problems.push(problem);
      else {
        Object.assign(run, outcome);
        child.kill('SIGKILL');
      }
    });
    child.send(order);
    return active;
  }

  private runOf(id: string): Run {
    const run = this.runs.get(id);
    if (!run) throw new Refusal(404, 'there is no such run');
    return run;
  }

  private inUse(): Run[] {
    return [...this.runs.values()].filter(({ isInUse }) => isInUse);
  }

  private hasModel({ id, state }: Run): boolean {
    return state !== 'running' && this.around.folder.has(`runs/${id}/${CONFIG_FILE}`);
  }

  private modelsWith(runs: readonly Run[]): string[] {
    const { folder, bases } = this.around;
    return MODEL_TASKS.flatMap((task) => {
      const run = runs.find(({ lesson }) => TASKS[lesson] === task);
      return run ? folder.path(`runs/${run.id}`) : (bases[task].given ?? []);
    });
  }

  private async save(run: Run): Promise<void> {
    await this.around.folder.match({ [`runs/${run.id}.json`]: formatJson(run) });
    this.runs.set(run.id, run);
  }
}
