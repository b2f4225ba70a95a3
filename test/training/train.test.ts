import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, test } from 'vitest';
import { analyze, evaluate, train } from '../../src/index.js';
import { readWeights } from '../../src/weights/model-folder.js';
import { readSafetensors } from '../../src/weights/safetensors.js';
import { pagewise, startCommand } from '../command.js';
import { TINY_MODEL, writeClassFolders, writePage } from '../pages.js';
import { scratchFolder } from '../scratch.js';

const scratch = scratchFolder();
const [data, unseen] = [scratch('data'), scratch('unseen')];
const quick = { from: TINY_MODEL, threads: 1 };
const lastWeights = (out) => readFileSync(`${out}/last/model.safetensors`);

beforeAll(async () => {
  await writeClassFolders(data, 8);
  await writeClassFolders(unseen, 4, 100);
});

describe('a finished run', () => {
  const out = scratch('run');
  let result;
  beforeAll(async () => {
    result = await train('classify', data, { ...quick, out });
  });

  test('is a model that classifies pages it has not seen', async () => {
    expect(result).toMatchObject({
      out,
      problems: [],
      validation: { samples: 3, scores: { accuracy: 1 } },
    });
    expect(await evaluate(out, unseen)).toMatchObject({ samples: 12, accuracy: 1 });
    const { pages } = await analyze(`${unseen}/left/0.png`, {
      models: [`${out}/last`],
      only: ['class'],
    });
    expect(pages[0].class.label).toBe('left');
  });

  test('has a log, plots and a card', () => {
    const log = parse(readFileSync(`${out}/log.csv`), { columns: true, cast: true });
    expect(log.at(-1)).toMatchObject({ step: result.steps, loss: expect.any(Number), accuracy: 1 });
    expect(readFileSync(`${out}/curves.svg`, 'utf8')).toContain('validation accuracy');
    expect(readFileSync(`${out}/confusion.svg`, 'utf8')).toContain('>middle<');
    expect(readFileSync(`${out}/README.md`, 'utf8')).toContain('Training samples: 21.');
  });

  test('is repeated by its seed, and not by another', async () => {
    for (const seed of [0, 1])
      await train('classify', data, { ...quick, seed, out: scratch(`seed${seed}`) });
    expect(lastWeights(scratch('seed0')).equals(lastWeights(out))).toBe(true);
    expect(lastWeights(scratch('seed1')).equals(lastWeights(out))).toBe(false);
  });

  test('is never written over, and nor is any other folder', async () => {
    const before = lastWeights(out);
    await expect(train('classify', data, { ...quick, out })).rejects.toThrow('add --resume');
    await expect(
      train('classify', data, { ...quick, out: `${out}/last`, resume: true }),
    ).rejects.toThrow('already in use');
    await expect(train('classify', data, { out, resume: true, seed: 5 })).rejects.toThrow(
      "this run's seed is 0, not 5",
    );
    await expect(train('classify', unseen, { out, resume: true })).rejects.toThrow(
      'the data has changed',
    );
    expect(await train('classify', data, { out, resume: true })).toEqual(result);
    expect(lastWeights(out).equals(before)).toBe(true);
  });
});

test.each(['cpu', 'paper'])(
  'a run of the %s recipe that is killed twice ends as an unbroken one',
  async (recipe) => {
    const flags = [
      '--from',
      TINY_MODEL,
      '--epochs',
      '60',
      '--batch-size',
      '8',
      '--recipe',
      recipe,
      '--threads',
      '1',
    ];
    const [whole, broken] = [scratch(`whole-${recipe}`), scratch(`broken-${recipe}`)];
    expect(await pagewise(['train', 'classify', data, ...flags, '--out', whole])).toMatchObject({
      code: 0,
    });

    const checkpoint = `${broken}/checkpoint.safetensors`;
    const state = async () =>
      existsSync(checkpoint)
        ? JSON.parse((await readSafetensors(checkpoint)).metadata.state)
        : { step: 0 };
    for (let kills = 0; kills < 2; kills++) {
      const { step } = await state();
      const child = startCommand([
        'train',
        'classify',
        data,
        ...flags,
        '--out',
        broken,
        '--resume',
      ]);
      const closed = once(child, 'close');
      while ((await state()).step === step && child.exitCode === null) await setTimeout(5);
      child.kill('SIGKILL');
      await closed;
      if (kills === 0) expect((await state()).step).toBeGreaterThan(0);
    }
    expect(
      await pagewise(['train', 'classify', data, '--out', broken, '--resume', '--threads', '1']),
    ).toMatchObject({ code: 0 });
    expect(lastWeights(broken).equals(lastWeights(whole))).toBe(true);
    expect(
      readFileSync(`${broken}/model.safetensors`).equals(
        readFileSync(`${whole}/model.safetensors`),
      ),
    ).toBe(true);
    expect(readdirSync(broken, { recursive: true }).sort()).toEqual(
      readdirSync(whole, { recursive: true }).sort(),
    );
  },
);

test('a run that is stopped midway resumes from there', async () => {
  const settings = { ...quick, epochs: 4 };
  const stop = ({ title, done }) => {
    if (title === 'Training' && done > 0.5) throw new Error('stopped');
  };
  await train('classify', data, { ...settings, out: scratch('unstopped') });
  await expect(
    train('classify', data, { ...settings, out: scratch('stopped'), onProgress: stop }),
  ).rejects.toThrow('stopped');
  await train('classify', data, { threads: 1, out: scratch('stopped'), resume: true });
  expect(lastWeights(scratch('stopped')).equals(lastWeights(scratch('unstopped')))).toBe(true);
});

test('a loss that is not finite stops the run, and good weights stay', async () => {
  const out = scratch('diverged');
  await expect(train('classify', data, { ...quick, out, learningRate: 1e30 })).rejects.toThrow(
    'no longer a finite number',
  );
  for (const folder of [out, `${out}/last`]) {
    const weights = [...(await readWeights(`${folder}/model.safetensors`)).values()];
    expect(weights.every(({ data }) => data.every(Number.isFinite))).toBe(true);
  }
  expect((await evaluate(out, unseen)).accuracy).toBe(1);
});

test('minutes take the place of epochs, and the rate falls to the end', async () => {
  const out = scratch('timed');
  await train('classify', data, { ...quick, out, minutes: 0.05 });
  const log = parse(readFileSync(`${out}/log.csv`), { columns: true, cast: true });
  expect(log.at(-1).learning_rate).toBeLessThan(1e-5);
  await expect(train('classify', data, { minutes: 1, epochs: 1 })).rejects.toThrow('not both');
});

test('each bad sample is named before training, and a test part is never opened', async () => {
  const root = scratch('split');
  cpSync(data, `${root}/train`, { recursive: true });
  cpSync(unseen, `${root}/val`, { recursive: true });
  mkdirSync(`${root}/test/top`, { recursive: true });
  for (const bad of ['train/top/empty.png', 'test/top/empty.png'])
    writeFileSync(`${root}/${bad}`, '');
  await writePage(`${root}/val/novel/0.png`, 'top');
  const { code, stdout, stderr } = await pagewise(
    ['train', 'classify', root, '--from', TINY_MODEL],
    { cwd: scratch() },
  );
  expect(stderr.trim().split('\n')).toEqual([
    expect.stringContaining('train/top/empty.png: the file is empty'),
    expect.stringContaining('novel/0.png: no training page has its class'),
  ]);
  expect(stdout).toMatch(/on 12 validation pages.\nThe model is in runs.classify-1/);
  expect(code).toBe(1);
});

test('a validation page that is also among the data is not trained on', async () => {
  const val = scratch('val.csv');
  writeFileSync(val, `file,label\n${data}/top/0.png,top\n`);
  const { validation, problems, out } = await train('classify', data, {
    ...quick,
    val,
    out: scratch('overlap'),
  });
  expect(validation.samples).toBe(1);
  expect(problems).toEqual([expect.stringContaining('top/0.png: it is listed more than once')]);
  expect(readFileSync(`${out}/README.md`, 'utf8')).toContain('Training samples: 23.');
});

test('one class is too few, and leaves no folder behind', async () => {
  await writePage(scratch('single/top/0.png'), 'top');
  await expect(
    train('classify', scratch('single'), { ...quick, out: scratch('none') }),
  ).rejects.toThrow('two classes or more');
  expect(existsSync(scratch('none'))).toBe(false);
});

test('a label stays text in the plots', async () => {
  const list = scratch('odd.csv');
  const rows = [0, 1, 2].flatMap((i) => [
    `${data}/top/${i}.png,<b>&`,
    `${data}/left/${i}.png,plain`,
  ]);
  writeFileSync(list, ['file,label', ...rows].join('\n'));
  const { out } = await train('classify', list, { ...quick, epochs: 1, out: scratch('odd') });
  expect(readFileSync(`${out}/confusion.svg`, 'utf8')).toContain('>&#60;b&#62;&#38;<');
});
