import { once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import ort from 'onnxruntime-node';
import { beforeAll, describe, expect, test } from 'vitest';
import { readWeights } from '../../src/weights/model-folder.js';
import { pagewise, startCommand } from '../command.js';
import { expectClose } from '../numbers.js';
import { TINY_MODEL, writeClassFolders, writePage } from '../pages.js';
import { scratchFolder } from '../scratch.js';
import { describeWithSharedData, sharedPath } from '../shared-data.js';

const SAMPLE = 'samples/sample.pdf';
const scratch = scratchFolder();
const jsonLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('analyze', () => {
  test('prints a JSON line for each document, and one line for each failure', async () => {
    const { code, stdout, stderr } = await pagewise([
      'analyze',
      'missing.pdf',
      SAMPLE,
      '--pages',
      '1-2',
    ]);
    const page = {
      class: { label: expect.any(String), score: expect.any(Number) },
      words: expect.any(Array),
    };
    expect(jsonLines(stdout)).toMatchObject([
      { source: 'missing.pdf', error: 'no such file or folder' },
      { source: SAMPLE, pages: [page, page] },
    ]);
    expect([code, stderr]).toEqual([1, 'pagewise: missing.pdf: no such file or folder\n']);
  });

  test('prints a summary in which a name cannot steer the terminal', async () => {
    cpSync(SAMPLE, scratch('a\u001b[2Jb.pdf'));
    const { code, stdout } = await pagewise([
      'analyze',
      scratch('a\u001b[2Jb.pdf'),
      '--format',
      'summary',
    ]);
    expect(stdout).toMatch(
      /a \[2Jb.pdf\n {2}page 1 +letter +\d+% +\d+ regions +\d+ words {2}TARNFIELD/,
    );
    expect(code).toBe(0);
  });

  test('writes over earlier results, and over nothing else', async () => {
    const run = (out) => pagewise(['analyze', SAMPLE, '--only', 'words', '--out', out]);
    for (let i = 0; i < 2; i++)
      expect(await run(scratch('out.jsonl'))).toEqual({ code: 0, stdout: '', stderr: '' });
    expect(jsonLines(readFileSync(scratch('out.jsonl'), 'utf8'))[0].pages).toHaveLength(5);
    cpSync(SAMPLE, scratch('mine.pdf'));
    expect((await run(scratch('mine.pdf'))).code).toBe(2);
    expect(readFileSync(scratch('mine.pdf')).equals(readFileSync(SAMPLE))).toBe(true);
  });

  test('does not take a model called classifier for the built-in, or the other way round', async () => {
    cpSync(TINY_MODEL, scratch('here/classifier'), { recursive: true });
    const run = (...flags) =>
      pagewise(['analyze', resolve(SAMPLE), '--only', 'class', ...flags], { cwd: scratch('here') });
    expect((await run()).stdout).toContain('invoice');
    expect(await run('--model', 'classifier')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('./classifier'),
    });
  });

  test('ends quietly when its reader leaves', async () => {
    const child = startCommand(['analyze', ...Array(200).fill(SAMPLE), '--only', 'words']);
    child.stdout.once('data', () => child.stdout.destroy());
    expect(await Promise.all([child.stderr.toArray(), once(child, 'close')])).toEqual([
      [],
      [0, null],
    ]);
  });
});

test.each([
  [['analyze'], 'missing required argument'],
  [['analyze', SAMPLE, '--only', 'colour'], '"class"|"regions"|"words"|"entities"'],
  [['analyze', SAMPLE, '--pages', '2-1'], 'not a list of pages'],
  [['analyze', SAMPLE, '--threads', 'many'], 'Give a number'],
  [['analyze', SAMPLE, '--lang', 'deu'], 'npm install @tesseract.js-data/deu'],
  [['train', 'sing', 'data'], 'there is no task "sing"'],
  [['export', 'classifier', '--out', 'package.json'], 'add --force'],
  [['fly'], 'unknown command'],
])('%j is wrong usage', async (args, message) => {
  expect(await pagewise(args)).toEqual({
    code: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

describe('on labelled pages', () => {
  const data = scratch('data');
  beforeAll(() => writeClassFolders(data, 4));

  test('check counts the classes and names each bad sample', async () => {
    const copy = scratch('spoilt');
    cpSync(data, copy, { recursive: true });
    writeFileSync(`${copy}/top/1.png`, 'not a picture');
    const { code, stdout, stderr } = await pagewise(['check', copy]);
    expect(stdout).toMatch(/top +3\n\n11 pages in 3 classes; 1 bad/);
    expect(stderr).toContain('top/1.png: it is not a PDF or an image');
    expect(code).toBe(1);
  });

  test('train starts from the built-in with no flags, and eval scores the result', async () => {
    expect(await pagewise(['train', 'classify', data, '--out', scratch('run')])).toMatchObject({
      code: 0,
    });
    const unseen = await writeClassFolders(scratch('unseen'), 2, 50);
    const { code, stdout } = await pagewise(['eval', scratch('run'), unseen, '--json']);
    expect([code, JSON.parse(stdout)]).toMatchObject([0, { samples: 6, accuracy: 1 }]);
  });

  test('eval takes the test part, and names the classes that a model lacks', async () => {
    for (const path of ['train/form', 'test/Scientific_Report', 'test/poem'])
      await writePage(scratch(`parts/${path}/0.png`), 'top');
    const { code, stdout, stderr } = await pagewise(['eval', TINY_MODEL, scratch('parts')]);
    expect(stdout).toContain('on 1 test pages');
    expect([code, stderr]).toEqual([1, expect.stringContaining('the model has no class "poem"')]);
  });
});

test.each([
  ['fp32', 1e-4],
  ['int8', 0.1],
])('export in %s gives the logits of PyTorch', async (precision, tolerance) => {
  const out = scratch(`${precision}.onnx`);
  expect(
    await pagewise(['export', TINY_MODEL, '--out', out, '--precision', precision]),
  ).toMatchObject({ code: 0 });
  const reference = await readWeights('test/fixtures/dit/training.safetensors');
  const { data, shape } = reference.get('pixels');
  const { logits } = await (
    await ort.InferenceSession.create(out)
  ).run({ pixels: new ort.Tensor(data, shape) });
  expectClose(logits.data, reference.get('logits').data, tolerance);
  expect(readFileSync(out).includes('com.microsoft')).toBe(precision === 'int8');
});

describeWithSharedData('a locked PDF', () => {
  const args = [
    'analyze',
    sharedPath('real_world_files/pdf_digital/password-example.pdf'),
    '--only',
    'words',
  ];

  test('opens with its password, and asks for it otherwise', async () => {
    expect(await pagewise(args)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--password'),
    });
    expect(await pagewise([...args, '--password', 'test'])).toMatchObject({ code: 0, stderr: '' });
  });
});
