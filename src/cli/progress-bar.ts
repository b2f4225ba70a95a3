import { SingleBar } from 'cli-progress';
import type { Progress, ProgressListener } from '../system/progress.js';

/** Work that ends sooner than this shows no bar. */
const QUIET_MS = 500;
/** Where standard error is a file or a pipe, a line is written this often. */
const LOG_INTERVAL_MS = 10_000;

export interface ProgressBar {
  update: ProgressListener;
  /** Takes the bar off the screen, so that a message can be printed. The next update brings it back. */
  stop: () => void;
}

export function formatDuration(seconds: number): string {
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor((whole % 3600) / 60)} min`;
}

/** Draws progress, with the time left, on standard error. */
export function progressBar(): ProgressBar {
  const bar = new SingleBar({
    format: '{title} {bar} {percentage}%{rest}',
    barsize: 20,
    barCompleteChar: '█',
    barIncompleteChar: '░',
    clearOnComplete: true,
    linewrap: true,
    noTTYOutput: true,
    notTTYSchedule: LOG_INTERVAL_MS,
  });
  let current = { title: '', startedAt: 0, startShare: 0 };
  let shown = false;

  function stop(): void {
    if (shown) bar.stop();
    shown = false;
  }

  function update({ title, done, total, detail }: Progress): void {
    const share = total > 0 ? Math.min(done / total, 1) : 1;
    if (title !== current.title) {
      stop();
      current = { title, startedAt: performance.now(), startShare: share };
    }
    const elapsed = performance.now() - current.startedAt;
    if (share === 1) return stop();
    if (elapsed < (process.stderr.isTTY ? QUIET_MS : LOG_INTERVAL_MS)) return;
    const left = ((elapsed / 1000) * (1 - share)) / (share - current.startShare);
    const notes = [Number.isFinite(left) && `${formatDuration(left)} left`, detail].filter(Boolean);
    const payload = { title, rest: notes.map((note) => `, ${note}`).join('') };
    if (shown) bar.update(share, payload);
    else bar.start(1, share, payload);
    shown = true;
  }

  return { update, stop };
}
