// Cuts a ViT down to fewer blocks, heads and MLP units, a branch at a time. Each keeps the
// units that add most on the given pages, and its output layer is refitted by least squares, so
// that the small model's tokens follow the large one's.
import type { Dit } from '../../src/models/dit/backbone.js';
import { dequantizeRows, quantizeRows } from '../../src/nn/int8-weights.js';
import type { Linear } from '../../src/nn/layers.js';
import type { Parameter } from '../../src/nn/parameter.js';
import type { FloatArray } from '../../src/tensor/array.js';
import { concat, transpose } from '../../src/tensor/ops/layout.js';
import { Session, type Feeds } from '../../src/tensor/session.js';
import { input } from '../../src/tensor/sources.js';
import type { Tensor } from '../../src/tensor/tensor.js';
import { solveRidge } from './least-squares.js';

/** Holds each refitted layer near to its weights in the large model. */
const RIDGE = 1e-2;

/** An attention or an MLP with its norm: `output(hidden(x))` is what it adds to the tokens. */
interface Branch {
  hidden: (x: Tensor) => Tensor;
  output: Linear;
  /** The parameters that have a row for each hidden unit, or three stacked sets of such rows. */
  rows: Parameter[];
  /** How many units stay or go together. */
  group: number;
}

function branchesOf({ blocks, architecture }: Dit): Branch[] {
  return blocks.flatMap(({ norm1, attention, norm2, mlp }): Branch[] => [
    {
      hidden: (x) => attention.hidden(norm1.forward(x)),
      output: attention.projection,
      rows: [attention.qkvWeight, attention.queryBias, attention.valueBias],
      group: architecture.headWidth,
    },
    {
      hidden: (x) => mlp.hidden(norm2.forward(x)),
      output: mlp.fc2,
      rows: [mlp.fc1.weight, mlp.fc1.bias],
      group: 1,
    },
  ]);
}

async function runOnEach(output: Tensor, feeds: readonly Feeds[]): Promise<FloatArray[]> {
  const session = await Session.compile({ output });
  const results: FloatArray[] = [];
  for (const feed of feeds) results.push((await session.run(feed)).output);
  await session.close();
  return results;
}

async function sumOver(output: Tensor, feeds: readonly Feeds[]): Promise<Float64Array> {
  const parts = await runOnEach(output, feeds);
  const sum = new Float64Array(parts[0].data.length);
  for (const { data } of parts) for (let i = 0; i < sum.length; i++) sum[i] += data[i];
  return sum;
}

/** The `count` units whose variation moves the tokens most, in whole groups. */
async function chooseUnits(
  large: Branch,
  x: Tensor,
  feeds: Feeds[],
  count: number,
): Promise<number[]> {
  const hidden = large.hidden(x);
  const centred = hidden.sub(hidden.mean([0, 1], true));
  const { weight } = large.output;
  const effect = centred
    .mul(centred)
    .mean([0, 1])
    .mul(weight.mul(weight).sum([0]));
  const scores = await sumOver(effect.reshape([-1, large.group]).sum([1]), feeds);
  const groups = [...scores.keys()]
    .sort((a, b) => scores[b] - scores[a])
    .slice(0, count / large.group);
  return groups.flatMap((first) =>
    Array.from({ length: large.group }, (_, i) => first * large.group + i),
  );
}

/** The model is stored in int8. Rounded now, a layer's error is made up for by those above it. */
function roundToInt8(weight: Parameter): void {
  weight.assign(dequantizeRows(quantizeRows(weight.value)).data);
}

function copyUnits(large: Branch, small: Branch, units: readonly number[]): void {
  const all = large.output.weight.dims[1];
  large.rows.forEach(({ value: { data, shape } }, index) => {
    const length = data.length / shape[0];
    const rows = Array.from({ length: shape[0] / all }, (_, set) =>
      units.map((unit) => set * all + unit),
    ).flat();
    const kept = new Float32Array(rows.length * length);
    rows.forEach((row, at) =>
      kept.set(data.subarray(row * length, (row + 1) * length), at * length),
    );
    small.rows[index].assign(kept);
  });
  const [width] = large.output.weight.dims;
  const { data } = large.output.weight.value;
  const columns = Array.from({ length: width }, (_, row) =>
    units.map((unit) => data[row * all + unit]),
  );
  small.output.weight.assign(Float32Array.from(columns.flat()));
  roundToInt8(small.rows[0]);
}

/** Fits `small.output` so that the branch takes the tokens `x` as near to `goal` as it can. */
async function refit(small: Branch, x: Tensor, goal: Tensor, feeds: Feeds[]): Promise<void> {
  const [width, units] = small.output.weight.dims;
  const hidden = small.hidden(x).reshape([-1, units]);
  const missing = goal.sub(x).reshape([-1, width]).sub(small.output.forward(hidden));
  const design = concat([hidden, hidden.slice(1, 0, 1).mul(0).add(1)], 1);
  const wanted = concat([design, missing], 1);
  // A few tokens are hundreds of times as long as the rest, and must not decide the fit.
  const weighted = design.div(goal.mul(goal).sum([-1]).reshape([-1, 1]));
  const products = await sumOver(transpose(wanted).matmul(weighted), feeds);
  const size = units + 1;
  const solution = solveRidge(
    products.subarray(0, size * size),
    products.subarray(size * size),
    RIDGE,
  );
  const { weight, bias } = small.output;
  weight.assign(
    weight.value.data.map((value, at) => value + solution[at + Math.floor(at / units)]),
  );
  bias.assign(bias.value.data.map((value, row) => value + solution[row * size + units]));
  roundToInt8(weight);
}

/** Fills the blocks of `small`, which has the embeddings, norms and output biases of `large`. */
export async function prune(
  large: Dit,
  small: Dit,
  pixels: Tensor,
  batches: Feeds[],
): Promise<void> {
  const [x, goal] = ['x', 'goal'].map((name) =>
    input(name, ['batch', 'tokens', large.architecture.width]),
  );
  const step = ({ hidden, output }: Branch, tokens: Tensor): Tensor =>
    tokens.add(output.forward(hidden(tokens)));
  const embedded = await runOnEach(large.embed(pixels), batches);
  const feeds = embedded.map((tokens) => ({ x: tokens, goal: tokens }));
  const largeBranches = branchesOf(large);
  for (const [index, kept] of branchesOf(small).entries()) {
    const branch = largeBranches[index];
    copyUnits(branch, kept, await chooseUnits(branch, x, feeds, kept.output.weight.dims[1]));
    (await runOnEach(step(branch, goal), feeds)).forEach((tokens, i) => (feeds[i].goal = tokens));
    await refit(kept, x, goal, feeds);
    (await runOnEach(step(kept, x), feeds)).forEach((tokens, i) => (feeds[i].x = tokens));
  }
}
