import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { parse } from 'csv-parse/sync';
import sharp from 'sharp';
import { create } from 'tar';
import { beforeAll, describe, expect, test } from 'vitest';
import { analyze, evaluate, train } from '../../src/index.js';
import { WordPiece } from '../../src/models/docformer/wordpiece.js';
import { corrupt } from '../../src/tasks/pretrain/text-lessons.js';
import { Random } from '../../src/tensor/random.js';
import { readWeights } from '../../src/weights/model-folder.js';
import { pagewise, startCommand } from '../command.js';
import { writeForms, writeLines, writeTinyDocFormer } from '../form-pages.js';
import { TINY_MODEL, writeClassFolders } from '../pages.js';
import { scratchFolder } from '../scratch.js';

const scratch = scratchFolder();
const [pages, corpus, tokenizer] = ['pages', 'corpus', 'tokenizer'].map((name) => scratch(name));
const logOf = (out) => parse(readFileSync(`${out}/log.csv`), { columns: true, cast: true });
const lastWeights = (out) => readFileSync(`${out}/last/model.safetensors`);
const configOf = (out) => JSON.parse(readFileSync(`${out}/config.json`, 'utf8'));

async function writeBlank(path) {
  await sharp({ create: { width: 64, height: 64, channels: 3, background: 'white' } }).toFile(path);
}

beforeAll(async () => {
  await writeClassFolders(pages, 4);
  await writeClassFolders(corpus, 3, 100);
  await create({ file: `${corpus}/shard.tar`, cwd: pages }, ['top', 'left']);
  writeFileSync(`${corpus}/broken.png`, 'no picture');
  await writeBlank(`${corpus}/blank.png`);
});

describe('train tokenizer', () => {
  let run;
  beforeAll(async () => {
    run = await pagewise([
      'train',
      'tokenizer',
      corpus,
      '--epochs',
      '2',
      '--threads',
      '1',
      '--out',
      tokenizer,
    ]);
  });

  test('goes on past a corrupt file, which it names once, counts and lists', () => {
    expect(run.code).toBe(1);
    expect(run.stderr.match(/broken\.png/g)).toHaveLength(1);
    expect(run.stderr).not.toContain('blank.png');
    expect(run.stdout).toContain('Left out: 1');
    expect(readFileSync(`${tokenizer}/skipped.txt`, 'utf8')).toMatch(/^\S*broken\.png: .*\n$/);
  });

  test('logs both losses, and draws reconstructions and the codes in use', async () => {
    expect(Object.keys(logOf(tokenizer)[0])).toEqual(
      expect.arrayContaining(['reconstruction_loss', 'perplexity_loss', 'detail', 'codeUse']),
    );
    for (const name of ['reconstructions', 'codebook'])
      expect((await sharp(`${tokenizer}/${name}.png`).stats()).entropy).toBeGreaterThan(0);
  });

  test('is scored on every usable page, and is no model to analyse with', async () => {
    const scores = await evaluate(tokenizer, corpus);
    expect(scores).toMatchObject({ samples: 17, problems: [expect.stringContaining('broken')] });
    expect(scores.codeUse).toBeGreaterThan(0.05);
    await expect(analyze(`${pages}/top/0.png`, { models: [tokenizer] })).rejects.toThrow(
      '"tokenizer"',
    );
  });

  test('refuses a corpus that has nothing to learn from', async () => {
    const attempt = (name) => train('tokenizer', `${corpus}/${name}`, { out: scratch('none') });
    await expect(attempt('blank.png')).rejects.toThrow('no page that can be read and is not blank');
    await expect(attempt('top/0.png')).rejects.toThrow('cannot both train and validate');
    expect(existsSync(scratch('none'))).toBe(false);
  });
});

describe('train pretrain-dit', () => {
  const out = scratch('dit');
  const quick = { from: TINY_MODEL, tokenizer, threads: 1, epochs: 12, batchSize: 1 };
  beforeAll(() => train('pretrain-dit', corpus, { ...quick, out }));

  test('learns, and leaves its tokenizer as it was', async () => {
    const validated = logOf(out).filter(({ likelihood }) => likelihood !== '');
    expect(validated.at(-1).validation_loss).toBeLessThan(validated[0].validation_loss - 0.5);
    const [ours, given] = await Promise.all(
      [out, tokenizer].map((x) => readWeights(`${x}/model.safetensors`)),
    );
    expect(ours.get('tokenizer.codebook')).toEqual(given.get('codebook'));
    expect(await evaluate(out, pages)).toMatchObject({
      samples: 12,
      likelihood: expect.any(Number),
    });
  });

  test('ends with the same weights when it is killed and resumed', async () => {
    const killed = scratch('killed');
    const flags = Object.entries({ ...quick, out: killed }).flatMap(([name, value]) => [
      `--${name.replace('Size', '-size')}`,
      String(value),
    ]);
    const child = startCommand(['train', 'pretrain-dit', corpus, ...flags]);
    const exit = once(child, 'exit');
    while (!existsSync(`${killed}/log.csv`) || logOf(killed).length < 20) await setTimeout(5);
    child.kill('SIGKILL');
    await exit;
    await train('pretrain-dit', corpus, { out: killed, resume: true, threads: 1 });
    expect(lastWeights(killed).equals(lastWeights(out))).toBe(true);
  });

  test('is a start for a classifier, and for more pre-training', async () => {
    const options = { from: out, epochs: 1, threads: 1 };
    const positionsOf = async (folder, name) =>
      (await readWeights(`${folder}/model.safetensors`)).get(name);
    const classifier = await train('classify', pages, { ...options, out: scratch('classifier') });
    expect(await positionsOf(classifier.out, 'backbone.positions')).toEqual(
      await positionsOf(out, 'backbone.positions'),
    );
    const more = await train('pretrain-dit', pages, { ...options, out: scratch('more') });
    expect(existsSync(`${more.out}/tokenizer`)).toBe(false);
    await expect(analyze(`${pages}/top/0.png`, { models: [out] })).rejects.toThrow(
      'train one --from it',
    );
  });

  test('trains a tokenizer first if it is given none, and is a start for a detector', async () => {
    const result = await train('pretrain-dit', pages, { minutes: 0.03, out: scratch('whole') });
    expect(configOf(`${result.out}/tokenizer`).task).toBe('tokenizer');
    expect(configOf(result.out)).toMatchObject({ task: 'pretrain-dit', fromRandom: true });
    const rows = [0, 1, 2].map((page) => `top/${page}.png,0,0,64,20,bar\n`);
    writeFileSync(`${pages}/boxes.csv`, rows.join(''));
    const detector = await train('detect', `${pages}/boxes.csv`, {
      from: result.out,
      epochs: 1,
      threads: 1,
      out: scratch('detector'),
    });
    expect(configOf(detector.out).architecture.backbone).toEqual(configOf(result.out).architecture);
  });
});

describe('train pretrain-docformer', () => {
  const texts = scratch('texts.pdf');
  beforeAll(() => {
    const lines = ['thank you dear sir', 'ship to oak elm', 'total tax due'];
    return writeLines(texts, [...Array(16).fill(lines), []]);
  });

  test('logs its three tasks, learns words, and is a start for an extractor', async () => {
    const vision = { resnet: 'resnet18', width: 32, height: 32, stemWidth: 2 };
    const from = await writeTinyDocFormer(scratch('seeing'), { vision });
    const options = { threads: 1, out: scratch('docformer') };
    const { out } = await train('pretrain-docformer', texts, {
      ...options,
      from,
      epochs: 25,
      batchSize: 2,
      learningRate: 3e-3,
    });
    const log = logOf(out);
    for (const { loss, mlm_loss, ltr_loss, tdi_loss } of log)
      expect(mlm_loss + ltr_loss + tdi_loss).toBeCloseTo(loss, 3);
    const mismatched = log.filter(({ ltr_loss }) => ltr_loss === 0).length / log.length;
    expect(mismatched).toBeGreaterThan(0);
    expect(mismatched).toBeLessThan(0.15);
    const scores = await evaluate(out, texts);
    expect(scores).toMatchObject({ samples: 16, matchAccuracy: expect.any(Number) });
    expect(scores.wordAccuracy).toBeGreaterThan(0.6);
    const forms = await writeForms(scratch('forms'), [0, 1, 2]);
    const extractor = await train('extract', forms, {
      from: out,
      epochs: 1,
      threads: 1,
      out: scratch('extractor'),
    });
    expect(configOf(extractor.out).architecture).toEqual(configOf(out).architecture);
  });

  test('has only masked words for a model that does not see', async () => {
    const options = {
      from: await writeTinyDocFormer(scratch('blind')),
      epochs: 1,
      out: scratch('words'),
    };
    await expect(
      train('pretrain-docformer', texts, { ...options, objectives: ['ltr'] }),
    ).rejects.toThrow('ltr needs the picture');
    await train('pretrain-docformer', texts, options);
    expect(Object.keys(logOf(options.out)[0]).slice(-2)).toEqual(['wordAccuracy', 'mlm_loss']);
  });

  test("corrupts pieces at BERT's rates, and never a special one", () => {
    const pieces = new WordPiece(
      ['[CLS]', '[SEP]', '[UNK]', '[MASK]', ...Array(996).keys()].map(String),
    );
    const tokens = BigInt64Array.from({ length: 20002 }, (_, at) =>
      at === 0 ? 0n : at === 20001 ? 1n : 7n,
    );
    const { asked, answers } = corrupt(tokens, pieces, new Random(0));
    expect(asked.data).toHaveLength(3000);
    expect(new Set(answers.data)).toEqual(new Set([7n]));
    const shareOf = (token) =>
      asked.data.filter((at) => tokens[Number(at)] === token).length / 3000;
    expect(Math.abs(shareOf(3n) - 0.8)).toBeLessThan(0.025);
    expect(Math.abs(shareOf(7n) - 0.1)).toBeLessThan(0.02);
    expect([tokens[0], tokens[20001]]).toEqual([0n, 1n]);
  });
});
