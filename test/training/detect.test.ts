import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { iou } from '../../src/geometry/box.js';
import { polygonArea } from '../../src/geometry/polygon.js';
import { analyze, check, evaluate, exportModel, train } from '../../src/index.js';
import { pageFeeds } from '../../src/tasks/detect/inputs.js';
import { balancedEpoch } from '../../src/tasks/detect/job.js';
import { Session } from '../../src/tensor/session.js';
import { readWeights } from '../../src/weights/model-folder.js';
import { drawShapes, shapesOn, writeShapes, writeTinyDetector } from '../box-pages.js';
import { pagewise } from '../command.js';
import { scratchFolder } from '../scratch.js';

const scratch = scratchFolder();
const seeds = (first, count) => Array.from({ length: count }, (_, i) => first + i);
const configOf = (run) => JSON.parse(readFileSync(`${run}/config.json`, 'utf8'));
const [tiny, both, blocks, unseen, run] = ['tiny', 'both', 'blocks', 'unseen', 'run'].map((name) =>
  scratch(name),
);
const CASCADE = 'test/fixtures/detectors/publaynet_tiny_cascade.pth';

beforeAll(async () => {
  await writeTinyDetector(tiny);
  await writeShapes(both, seeds(0, 16), { outlines: true });
  await writeShapes(blocks, seeds(16, 32), { labels: ['block'] });
  await writeShapes(unseen, seeds(100, 16));
});

describe('a detector trained on one whole set, and a larger one that labels only blocks', () => {
  let result;
  beforeAll(async () => {
    result = await train('detect', [both, blocks], {
      from: tiny,
      out: run,
      epochs: 16,
      learningRate: 0.006,
      threads: 1,
    });
  }, 240_000);

  test('finds both classes on new pages, blank ones among them', async () => {
    expect(result.problems).toEqual([]);
    expect(result.validation.samples).toBe(6);
    const scores = await evaluate(run, unseen);
    expect(scores.samples).toBe(16);
    expect(scores.classes.block.f1).toBeGreaterThan(0.85);
    expect(scores.classes.wedge.f1).toBeGreaterThan(0.85);
  });

  test('gives outlines, since its labels had shapes', async () => {
    const page = await drawShapes(shapesOn(100)).resize(256).png().toBuffer();
    const [{ regions }] = (await analyze(page, { models: [run], only: ['regions'] })).pages;
    expect(regions.map(({ label }) => label)).toEqual(shapesOn(100).map(({ label }) => label));
    shapesOn(100).forEach(({ label, box }, index) => {
      const { box: found, polygons, text } = regions[index];
      expect(
        iou(
          found,
          box.map((x) => 2 * x),
        ),
      ).toBeGreaterThan(0.6);
      const filled = polygonArea(polygons[0]) / ((found[2] - found[0]) * (found[3] - found[1]));
      expect(filled > 0.75).toBe(label === 'block');
      expect(text).toBeUndefined();
    });
  });

  test('logs each loss, and shows its predictions', async () => {
    const last = parse(readFileSync(`${run}/log.csv`), { columns: true, cast: true }).at(-1);
    const terms = ['objectness', 'proposal_box', 'class', 'box', 'mask'].map(
      (name) => last[`${name}_loss`],
    );
    expect(terms.reduce((sum, term) => sum + term)).toBeCloseTo(last.loss, 3);
    expect(last.map50).toBeGreaterThan(0.8);
    expect(readdirSync(`${run}/predictions`)).toHaveLength(6);
    expect(await sharp(`${run}/predictions/1.jpg`).metadata()).toMatchObject({
      width: 128,
      channels: 3,
    });
  });

  test('exports as one graph, which takes a page with nothing on it', async () => {
    await exportModel(run, scratch('run.onnx'));
    const session = await Session.load(scratch('run.onnx'));
    const found = async (seed) => {
      const data = await drawShapes(shapesOn(seed)).greyscale().raw().toBuffer();
      return session.run(
        pageFeeds({ width: 128, height: 128, channels: 1, data }, configOf(run).preprocessing),
      );
    };
    const { boxes, scores, masks } = await found(100);
    expect(scores.data.filter((score) => score > 0.5)).toHaveLength(2);
    expect([boxes.shape, masks.shape]).toEqual([
      [scores.data.length, 4],
      [scores.data.length, 28, 28],
    ]);
    expect((await found(7)).scores.data.filter((score) => score > 0.5)).toHaveLength(0);
  });

  test('is scored by the command, which names a class that it lacks', async () => {
    const { stdout, code } = await pagewise(['eval', run, unseen]);
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /^class +objects +ap +ap50.*\nblock +14 [^]*map 0\.\d+, .* on 16 pages\n$/,
    );
    writeFileSync(
      scratch('stamps.csv'),
      'unseen/100.png,1,1,20,20,Stamp\nunseen/100.png,30,30,60,60,BLOCK\n',
    );
    const strange = await pagewise(['eval', run, scratch('stamps.csv'), '--json']);
    expect(strange.code).toBe(1);
    expect(strange.stderr).toContain('100.png: the model has no class "Stamp", only block, wedge');
    expect(JSON.parse(strange.stdout)).toMatchObject({
      samples: 1,
      classes: { block: { objects: 1 } },
    });
  });
});

test('a run that is stopped and resumed ends with the weights of one that is not', async () => {
  const options = { from: tiny, epochs: 2, threads: 1 };
  await train('detect', blocks, { ...options, out: scratch('straight') });
  const stop = ({ title, done }) => {
    if (title === 'Training' && done > 0.5) throw new Error('stopped');
  };
  await expect(
    train('detect', blocks, { ...options, out: scratch('broken'), onProgress: stop }),
  ).rejects.toThrow('stopped');
  await train('detect', blocks, { out: scratch('broken'), resume: true, threads: 1 });
  const [straight, resumed] = await Promise.all(
    ['straight', 'broken'].map((name) => readWeights(scratch(name, 'last/model.safetensors'))),
  );
  expect(resumed).toEqual(straight);
}, 120_000);

test("an authors' file fine-tunes by the paper's recipe, binarised, and its batch norm moves", async () => {
  const [out, few] = [scratch('paper'), await writeShapes(scratch('few'), [6, 7, 8])];
  await train('detect', few, { from: CASCADE, out, recipe: 'paper', epochs: 1, binarize: true });
  expect(configOf(out)).toMatchObject({
    labels: ['block', 'wedge'],
    preprocessing: { binarize: true, shortSide: 800 },
  });
  const before = (await readWeights(CASCADE)).get(
    'backbone.bottom_up.backbone.fpn1.1.running_mean',
  );
  const after = (await readWeights(`${out}/last/model.safetensors`)).get('trunk.norm.runningMean');
  expect(after.shape).toEqual(before.shape);
  expect(after.data).not.toEqual(before.data);
}, 240_000);

test('bad samples are named before training starts, and by check', async () => {
  const rows = [
    '16.png,50,50,20,60,block',
    '17.png,9,9,9,20,block',
    '18.png,9,9,900,20,block',
    'gone.png,1,1,9,9,block',
  ];
  const good = [19, 20].map((seed) => `${seed}.png,${shapesOn(seed)[0].box},block`);
  writeFileSync(scratch('bad.csv'), [...rows, ...good].map((row) => `blocks/${row}\n`).join(''));
  const heard = [];
  await train('detect', scratch('bad.csv'), {
    from: tiny,
    out: scratch('bad'),
    epochs: 1,
    onProblem: (problem) => heard.push(problem),
    onProgress: ({ title }) => title === 'Training' && expect(heard).toHaveLength(4),
  });
  for (const name of ['16.png', '17.png', '18.png', 'gone.png']) {
    expect(
      heard.filter((problem) => problem.includes(name) && problem.includes('bad.csv')),
    ).toHaveLength(1);
  }
  expect(await check(scratch('bad.csv'))).toMatchObject({
    task: 'detect',
    samples: 2,
    classes: { block: 2 },
    problems: heard,
  });
}, 120_000);

test.each([
  [{ detector: 'cascade' }, /has its heads already/],
  [{ detector: 'yolo' }, /the option detector/],
  [{ freeze: 2 }, /has 1 blocks/],
  [{ from: 'test/fixtures/dit/beit' }, /adapters need patches of 16 pixels/],
])('%o is refused', async (options, message) => {
  await expect(
    train('detect', both, { from: tiny, out: scratch('refused'), ...options }),
  ).rejects.toThrow(message);
});

test('a set with no objects at all is refused', async () => {
  const blank = await writeShapes(scratch('blank'), [7, 15]);
  await expect(train('detect', blank, { from: tiny, out: scratch('refused') })).rejects.toThrow(
    /has an object to learn/,
  );
});

test('a small set is repeated beside a large one, by the root of their ratio', () => {
  const pages = [...Array(90).fill({ set: 'large' }), ...Array(10).fill({ set: 'small' })];
  expect(balancedEpoch(pages).filter(({ set }) => set === 'small')).toHaveLength(30);
});
