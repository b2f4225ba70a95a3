// Pagewise as the manual's examples get it: whole, but for the length of its long jobs.
// It is the package `pagewise`, and cut-short-command.js is the command.
import { rmSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import { cwd, env } from 'node:process';
import * as pagewise from '../../dist/index.js';
import { DIT_PRESETS } from '../../dist/models/dit/architecture.js';
import { DOCFORMER_PRESETS } from '../../dist/models/docformer/architecture.js';
import { builtInNames } from '../../dist/weights/locate.js';

export * from '../../dist/index.js';

const FEW_PAGES = 2;

/** Examples that are alternatives name the same new folder. */
function makeWay(out) {
  if (!resolve(out).startsWith(cwd() + sep))
    throw new Error(`${out}: give a folder below this one`);
  rmSync(out, { recursive: true, force: true });
}

export function shortTraining(task, { from, out, resume }) {
  if (out && !resume) makeWay(out);
  // An earlier example's run is kept, and so is a mistyped name.
  const tooLarge = [
    undefined,
    ...builtInNames(),
    ...DIT_PRESETS.keys(),
    ...DOCFORMER_PRESETS.keys(),
  ];
  return {
    from: tooLarge.includes(from) ? JSON.parse(env.MANUAL_STARTS)[task] : from,
    epochs: 1,
    minutes: undefined,
  };
}

export function shortSynth(out, { pages }) {
  makeWay(out);
  return { pages: Math.min(pages, FEW_PAGES) };
}

export const train = (task, data, options = {}) =>
  pagewise.train(task, data, { ...options, ...shortTraining(task, options) });

export const synth = (out, options) =>
  pagewise.synth(out, { ...options, ...shortSynth(out, options) });
