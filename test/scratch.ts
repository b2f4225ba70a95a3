import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

/** A folder that lasts as long as the calling test file. Returns a maker of paths inside it. */
export function scratchFolder() {
  const root = mkdtempSync(join(tmpdir(), 'pagewise-'));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  return (...parts) => join(root, ...parts);
}
