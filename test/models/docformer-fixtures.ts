import { readFileSync } from 'node:fs';
import { docFormerInputs, windowFeeds } from '../../src/models/docformer/inputs.js';
import { readVocabulary, WordPiece } from '../../src/models/docformer/wordpiece.js';
import { countOf, floats } from '../../src/tensor/array.js';
import { evaluate } from '../../src/tensor/session.js';
import { readWeights } from '../../src/weights/model-folder.js';

export const FIXTURES = 'test/fixtures/docformer';
export const cases = JSON.parse(readFileSync(`${FIXTURES}/cases.json`, 'utf8'));
export const outputs = await readWeights(`${FIXTURES}/outputs.safetensors`);
export const tokenizer = new WordPiece(await readVocabulary(`${FIXTURES}/bert`));

/** The same numbers as `waves` in reference/docformer.py. */
export const waves = (shape) =>
  floats(
    shape,
    Array.from({ length: countOf(shape) }, (_, i) => Math.sin(i * i)),
  );

/** The reference's window, or its first pieces. */
export function feedsFor(architecture, count = cases.window.pieces.length) {
  const { vision } = architecture;
  const [pieces, boxes] = [cases.window.pieces, cases.window.boxes].map((x) => x.slice(0, count));
  const { data } = waves([count, 3]);
  const features = pieces.map((_, i) => data.subarray(3 * i, 3 * i + 3));
  const pixels = vision ? waves([1, 3, vision.height, vision.width]) : undefined;
  return windowFeeds({ pieces, boxes, features, pixels }, architecture, tokenizer);
}

export async function encode(network, count, options = {}) {
  const output = network.forward(docFormerInputs(network.architecture));
  const feeds = feedsFor(network.architecture, count);
  return (await evaluate({ output }, feeds, { threads: 1, ...options })).output.data;
}
