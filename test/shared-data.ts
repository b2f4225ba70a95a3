import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';

const root = join(import.meta.dirname, '../../shared/data');

export const sharedPath = (...parts) => join(root, ...parts);

/** A suite on real documents, which live beside the repository and never in it. */
export function describeWithSharedData(name, body) {
  if (existsSync(root)) describe(name, body);
  else describe.skip(`${name} (needs the public data in ../shared/data)`, () => {});
}
