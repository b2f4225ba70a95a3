import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../system/atomic-write.js';
import { readText } from '../system/files.js';
import { printable } from '../system/text.js';

export const PROBLEMS_FILE = 'skipped.txt';

/** The samples that a run left out. A stream meets the same one on every pass, and it is told once. */
export class Problems {
  private readonly lines = new Set<string>();

  constructor(private readonly listener?: (problem: string) => void) {}

  readonly add = (problem: string): void => {
    if (this.lines.has(problem)) return;
    this.lines.add(problem);
    this.listener?.(problem);
  };

  get all(): string[] {
    return [...this.lines];
  }

  /** Lists them in the run folder, with those that the run met before it was resumed. */
  async save(out: string): Promise<void> {
    if (this.lines.size === 0) return;
    const path = join(out, PROBLEMS_FILE);
    const before = existsSync(path) ? (await readText(path)).split('\n').filter(Boolean) : [];
    const lines = new Set([...before, ...this.all.map(printable)]);
    await writeAtomically(path, `${[...lines].join('\n')}\n`);
  }
}
