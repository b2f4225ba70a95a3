import { copyFileSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openDocument } from '../../src/documents/open.js';
import { resample } from '../../src/documents/resample.js';
import { fitSize, unionOf } from '../../src/geometry/box.js';
import { DIT_PRESETS } from '../../src/models/dit/architecture.js';
import { convertDetector } from '../../src/models/rcnn/convert.js';
import { Detector } from '../../src/models/rcnn/detector.js';
import { fillOutlines } from '../../src/models/rcnn/mask-targets.js';
import { paperDetector } from '../../src/models/rcnn/presets.js';
import { targetFeeds, targetInputs } from '../../src/models/rcnn/targets.js';
import { trainablesOf } from '../../src/models/rcnn/trainables.js';
import { Backpropagation } from '../../src/nn/backpropagation.js';
import { detectorGraph } from '../../src/tasks/detect/graph.js';
import { paddedSize, pageFeeds, resizePage } from '../../src/tasks/detect/inputs.js';
import { loadDetector, traceFeatures } from '../../src/tasks/detect/model.js';
import { floats } from '../../src/tensor/array.js';
import { Random } from '../../src/tensor/random.js';
import { evaluate, Session } from '../../src/tensor/session.js';
import { constant } from '../../src/tensor/sources.js';
import { locateModel } from '../../src/weights/locate.js';
import { readWeights } from '../../src/weights/model-folder.js';
import { expectClose } from '../numbers.js';
import { scratchFolder } from '../scratch.js';

const FOLDER = 'test/fixtures/detectors';
const [CASCADE, MASK_RCNN, WORDS] = [
  'publaynet_tiny_cascade',
  'publaynet_tiny_mrcnn',
  'funsd_tiny_mrcnn',
].map((name) => `${name}.pth`);
const expected = JSON.parse(readFileSync(`${FOLDER}/expected.json`, 'utf8'));
const page = await (
  await (await openDocument(`${FOLDER}/page.png`)).page(1)
).render({ longSide: 1000 });
const scratch = scratchFolder();
const load = async (path) => loadDetector(await locateModel(path));

const TERMS = {
  loss_rpn_cls: 'objectness',
  loss_rpn_loc: 'proposal_box',
  loss_cls: 'class',
  loss_box_reg: 'box',
  loss_mask: 'mask',
};
const termName = (theirs) => {
  const [name, stage] = theirs.split('_stage');
  return TERMS[name] + (stage ? Number(stage) + 1 : '');
};

test.each([CASCADE, MASK_RCNN, WORDS])(
  "%s, as one graph, gives detectron2's boxes, scores and masks",
  async (name) => {
    const files = await locateModel(`${FOLDER}/${name}`);
    const { bytes, config } = await detectorGraph(files, { precision: 'fp32', portable: true });
    const session = await Session.load(bytes);
    const found = await session.run(
      pageFeeds(resizePage(page, config.preprocessing), config.preprocessing),
    );
    const { count, boxes, scores, classes, masks } = expected[name].detections;
    expect(found.scores.shape).toEqual(count);
    expect(scores.length).toBeGreaterThan(50);
    expectClose(found.scores.data.subarray(0, scores.length), scores, 1e-5);
    // Scores that differ in their last digit may change places.
    const places = scores.map((_, row) =>
      [...found.scores.data.keys()].find(
        (at) =>
          found.classes.data[at] === classes[row] &&
          Math.abs(found.scores.data[at] - scores[row]) < 1e-5 &&
          [0, 1, 2, 3].every(
            (i) => Math.abs(found.boxes.data[4 * at + i] - boxes[4 * row + i]) < 0.01,
          ),
      ),
    );
    expect(places).not.toContain(undefined);
    const ownMasks = places
      .slice(0, masks.length / 784)
      .flatMap((at) => [...found.masks.data.subarray(784 * at, 784 * (at + 1))]);
    expectClose(ownMasks, masks, 1e-4);
  },
);

describe.each([CASCADE, MASK_RCNN])('a training pass of %s', async (name) => {
  const { network, config } = await load(`${FOLDER}/${name}`);
  const { anchors, ...sampling } = expected.sampling;
  const targets = targetInputs(config.architecture, 5);
  const terms = network.inTraining(() =>
    network.losses(traceFeatures(network), targets, { ...sampling, foreground: 128, copies: 0 }),
  );
  const trainables = trainablesOf(network, { frozenBlocks: 0 });
  const { statistics } = network.trunk;
  const backpropagation = await Backpropagation.compile(
    Object.values(terms).reduce((sum, term) => sum.add(term)),
    trainables.map(({ parameter }) => parameter),
    { terms, statistics },
  );
  const raster = resample(page, fitSize(page, 640), 'bilinear');
  const objects = expected.objects.map(([classIndex, parts]) => {
    const polygons = parts.map((flat) =>
      flat.flatMap((x, i) => (i % 2 === 0 ? [[x, flat[i + 1]]] : [])),
    );
    return { classIndex, polygons, box: unionOf(polygons.flat().map(([x, y]) => [x, y, x, y])) };
  });
  const anchorSampling = { positive: 0.7, negative: 0.3, slack: 1, taught: { anchors } };
  const feeds = {
    ...pageFeeds(raster, config.preprocessing),
    ...targetFeeds(
      { objects, known: Array(5).fill(true) },
      paddedSize(raster),
      config.architecture,
      anchorSampling,
      new Random(0),
    ),
  };
  const pass = await backpropagation.run([{ feeds, samples: 1 }], new Random(0));

  test("has each of detectron2's losses", () => {
    const { losses } = expected[name];
    expect(Object.keys(pass.terms).sort()).toEqual(Object.keys(losses).map(termName).sort());
    for (const [theirs, loss] of Object.entries(losses)) {
      expect(loss, theirs).toBeGreaterThan(0);
      expectClose([pass.terms[termName(theirs)] / loss], [1], 1e-4, theirs);
    }
  });

  test("has detectron2's gradient for every tensor", async () => {
    // Converting a file whose tensors are numbered shows which of them each parameter is.
    const weights = await readWeights(`${FOLDER}/${name}`);
    const names = [...weights.keys()];
    names.forEach((key, index) => weights.get(key).data.fill(index));
    const numbered = convertDetector(weights, () => 'regions', name).parameters();
    expect(trainables.length).toBe(Object.keys(expected[name].gradients).length);
    trainables.forEach((trainable, index) => {
      const theirs = expected[name].gradients[names[numbered.get(trainable.name).value.data[0]]];
      const { data } = pass.gradients[index];
      const waves = [1, 2.3].map((rate) =>
        data.reduce((sum, g, i) => sum + g * Math.sin(rate * i), 0),
      );
      const norm = Math.sqrt(data.reduce((sum, g) => sum + g * g, 0));
      const scale = Math.max(theirs[0], 1e-4);
      expectClose(
        [norm, ...waves].map((x) => x / scale),
        theirs.map((x) => x / scale),
        2e-3,
        trainable.name,
      );
    });
  });

  test("moves the batch norm's running values as PyTorch does", () => {
    expect(statistics).toHaveLength(2);
    statistics.forEach(({ stored }, i) =>
      expectClose(stored.value.data, expected[name].statistics[i], 1e-5),
    );
  });
});

test('outlines are filled as pycocotools fills them', async () => {
  for (const { corners, box, mask } of expected.outlines) {
    const edges = corners.flatMap((corner, i) => [...corner, ...corners[(i + 1) % corners.length]]);
    const filled = fillOutlines(
      constant(floats([1, corners.length, 4], edges)),
      constant(floats([1, 4], box)),
      28,
    );
    const bits = [...Buffer.from(mask, 'hex')].flatMap((byte) =>
      [7, 6, 5, 4, 3, 2, 1, 0].map((bit) => (byte >> bit) & 1),
    );
    expect([...(await evaluate({ filled })).filled.data]).toEqual(bits);
  }
});

test.each([
  ['dit-base', 'mask-rcnn', 113_176_110],
  ['dit-base', 'cascade', 140_971_570],
  ['dit-large', 'mask-rcnn', 336_462_382],
  ['dit-large', 'cascade', 364_257_842],
])('%s with %s has the published number of parameters', (preset, kind, count) => {
  const architecture = paperDetector(DIT_PRESETS.get(preset), kind, 'regions');
  expect(new Detector(architecture, 5).parameterCount()).toBe(count);
  expect(architecture.trunk.taps).toEqual(preset === 'dit-base' ? [3, 5, 7, 11] : [7, 11, 15, 23]);
});

describe("an authors' file", () => {
  const renamed = (name) => {
    copyFileSync(`${FOLDER}/${WORDS}`, scratch(name));
    return load(scratch(name));
  };

  test.each([
    ['icdar19modern_dit-b_mrcnn.pth', 'table', 32, false],
    ['icdar19archival_dit-b_mrcnn.pth', 'table', 32, true],
    ['td-syn_dit-b_mrcnn.pth', 'word', 4, false],
  ])('named %s gets its labels and anchors', async (name, label, side, binarize) => {
    const { config } = await renamed(name);
    const [width, height] = config.architecture.anchors[0][0];
    expect(config.labels).toEqual([label]);
    expect(Math.sqrt(width * height)).toBeCloseTo(side);
    expect(config.preprocessing.binarize).toBe(binarize);
  });

  test('is refused if its name leaves its anchors in doubt', async () => {
    await expect(renamed('model_final.pth')).rejects.toThrow(
      /model_final.pth: .*"table", "archival" or "word"/,
    );
  });

  test('is refused if a tensor is missing or has no place', async () => {
    const weights = await readWeights(`${FOLDER}/${CASCADE}`);
    const convert = (tensors) => () => convertDetector(tensors, () => 'regions', 'x.pth');
    expect(convert(new Map([...weights, ['roi_heads.keypoint_head.weight', floats([1])]]))).toThrow(
      /keypoint_head.weight has no place/,
    );
    weights.delete('backbone.fpn_output3.bias');
    expect(convert(weights)).toThrow('x.pth: the tensor backbone.fpn_output3.bias is missing');
  });
});
