// The manual's TypeScript blocks as whole programs.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { ROOT } from './blocks.js';

/** What the blocks of a page leave to the reader's imagination. */
const PREAMBLES = {
  'docs/synth.md': `import { synth } from 'pagewise';`,
  'docs/architecture.md': `
    import { Backpropagation } from 'pagewise/dist/nn/backpropagation.js';
    import { Linear } from 'pagewise/dist/nn/layers.js';
    import { crossEntropy, oneHot } from 'pagewise/dist/nn/losses.js';
    import { floats } from 'pagewise/dist/tensor/array.js';
    import { input } from 'pagewise/dist/tensor/sources.js';
    import type { Tensor } from 'pagewise/dist/tensor/tensor.js';
    const head = new Linear(3, 16).initialize(0);
    const network = { forward: (pixels: Tensor) => head.forward(pixels.mean([2, 3])) };
    const parameters = [head.weight];
    const feeds = { pixels: floats([4, 3, 224, 224]), targets: oneHot([0, 1, 2, 3], 16) };`,
};

const OPTIONS = {
  strict: true,
  skipLibCheck: true,
  target: ts.ScriptTarget.ES2023,
  module: ts.ModuleKind.NodeNext,
  lib: ['lib.es2023.d.ts'],
  types: ['node'],
  typeRoots: [join(ROOT, 'node_modules/@types')],
  paths: { pagewise: [join(ROOT, 'src/index.ts')], 'pagewise/dist/*': [join(ROOT, 'src/*')] },
};

const sourceOf = (page, { code }) => `${PREAMBLES[page.path] ?? ''}\n${code}`;

export function javascriptOf(page, block) {
  return ts.transpile(sourceOf(page, block), {
    target: OPTIONS.target,
    module: ts.ModuleKind.ESNext,
  });
}

/** What a strict compiler says of the blocks, each error with its place in the manual. */
export function typeErrorsOf(pages, folder) {
  mkdirSync(folder);
  const places = new Map();
  for (const page of pages) {
    for (const block of page.blocks.filter(({ language }) => language === 'ts')) {
      const path = join(folder, `${places.size}.mts`);
      writeFileSync(path, sourceOf(page, block));
      places.set(path, block.place);
    }
  }
  const program = ts.createProgram([...places.keys()], OPTIONS);
  return [...places].flatMap(([path, place]) =>
    ts
      .getPreEmitDiagnostics(program, program.getSourceFile(path))
      .map(({ messageText }) => `${place}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`),
  );
}
