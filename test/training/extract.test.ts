import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { Ocr } from '../../src/documents/ocr/ocr.js';
import { analyze, check, evaluate, exportModel, train } from '../../src/index.js';
import { PageEncoder } from '../../src/tasks/docformer/windows.js';
import { Random } from '../../src/tensor/random.js';
import { Session } from '../../src/tensor/session.js';
import { pagewise } from '../command.js';
import { formOf, writeForms, writeLines, writeTinyDocFormer } from '../form-pages.js';
import { scratchFolder } from '../scratch.js';

const scratch = scratchFolder();
const seeds = (first, count) => Array.from({ length: count }, (_, i) => first + i);
const configOf = (run) => JSON.parse(readFileSync(`${run}/config.json`, 'utf8'));
const tiny = scratch('tiny');
const QUICK = { from: tiny, learningRate: 0.003, threads: 1 };

beforeAll(() => writeTinyDocFormer(tiny));

describe('an extractor trained on forms', () => {
  const [forms, unseen, run] = ['forms', 'unseen', 'run'].map((name) => scratch(name));
  const wordsOf = (seed, rows) => formOf(seed, rows).flatMap(({ words }) => words);
  const analysed = async (folder, seed, words) => {
    writeFileSync(scratch('words.json'), JSON.stringify({ form: [{ words }] }));
    const options = { models: [run], only: ['entities'], words: scratch('words.json') };
    return (await analyze(join(folder, 'images', `${seed}.png`), options)).pages[0];
  };

  beforeAll(async () => {
    await writeForms(unseen, seeds(100, 8));
    await train(
      'extract',
      [
        await writeForms(forms, seeds(0, 16)),
        await writeForms(scratch('longer'), seeds(16, 8), 12),
      ],
      { ...QUICK, out: run, epochs: 16 },
    );
  });

  test.each(['given', 'ordered'])(
    'finds entities and pairs on new ones, from %s words',
    async (words) => {
      const { samples, f1, classes, pairs } = await evaluate(run, unseen, { words });
      expect([samples, classes.question.expected, pairs.expected]).toEqual([8, 32, 32]);
      expect(f1).toBeGreaterThan(0.95);
      expect(pairs.f1).toBeGreaterThan(0.9);
    },
  );

  test('counts as missed what OCR does not read', async () => {
    const scores = await evaluate(run, unseen, { words: 'read' });
    expect(scores).toMatchObject({
      f1: 0,
      classes: { answer: { expected: 32 } },
      pairs: { expected: 32 },
    });
  });

  test('gives whole entities with their boxes and words, and each question with its answer', async () => {
    const { words, entities, fields } = await analysed(unseen, 100, wordsOf(100));
    const labelled = formOf(100).slice(0, -1);
    expect(entities).toMatchObject(labelled.map(({ label, text, box }) => ({ label, text, box })));
    for (const entity of entities)
      expect(entity.words.map((index) => words[index].text).join(' ')).toBe(entity.text);
    const pairs = [0, 2, 4, 6].map((at) => ({
      key: labelled[at].text.slice(0, -1),
      value: labelled[at + 1].text,
    }));
    expect(fields).toMatchObject(pairs);
  });

  test('labels the last rows of a page of several windows', async () => {
    const rows = 260;
    const words = wordsOf(200, rows);
    expect(new PageEncoder(configOf(run)).windowsOf({ words }).length).toBeGreaterThan(2);
    const { entities } = await analysed(await writeForms(scratch('long'), [200], rows), 200, words);
    const labelled = entities.flatMap((entity) => entity.words);
    expect(new Set(labelled).size).toBe(labelled.length);
    expect(labelled.length).toBeGreaterThan(0.95 * words.length);
    expect(Math.max(...labelled)).toBeGreaterThan(words.length - 8);
  });

  test('gives none on a page without words, and a message for a script that it cannot spell', async () => {
    expect(await analysed(unseen, 100, [])).toMatchObject({ entities: [], fields: [] });
    const greek = wordsOf(100).map(({ box }) => ({ text: 'όνομα', box }));
    expect((await analysed(unseen, 100, greek)).error).toMatch(
      /cannot spell \d+ of its \d+ words, such as "όνομα"/,
    );
  });

  test('exports', async () => {
    await exportModel(run, scratch('run.onnx'));
    const words = wordsOf(100);
    const feeds = new PageEncoder(configOf(run)).firstWindow({ width: 240, height: 156, words });
    const { tags, previous, questions } = await (
      await Session.load(scratch('run.onnx'))
    ).run(feeds);
    expect([tags, previous, questions].map(({ shape }) => shape)).toEqual(
      [5, words.length + 1, words.length + 1].map((n) => [words.length, n]),
    );
    expect(tags.data[1]).toBeGreaterThan(0.9);
  });

  test('is scored and checked by the commands', async () => {
    const { stdout } = await pagewise(['eval', run, unseen]);
    expect(stdout).toMatch(
      /\nquestion +32 [^]*\(linked pairs\) +32 [^]*f1 [01]\.\d+ on 8 documents\n$/,
    );
    expect((await pagewise(['check', unseen])).stdout).toMatch(
      /question +32\nanswer +32\n\n8 documents in 2 classes; 0 bad/,
    );
    expect(await check(unseen, { task: 'detect' })).toMatchObject({
      classes: { word: seeds(100, 8).flatMap((seed) => wordsOf(seed)).length },
    });
  });

  test("the paper's recipe has tags alone, and a run from a trained model begins as good", async () => {
    const { validation } = await train('extract', forms, {
      from: run,
      out: scratch('paper'),
      recipe: 'paper',
      epochs: 1,
      threads: 1,
    });
    expect(configOf(scratch('paper')).pointers).toBe(false);
    expect(validation.scores.f1).toBeGreaterThan(0.8);
  });
});

describe('an extractor trained on a table of values', () => {
  const run = scratch('fields');
  const invoice = async (seed) => {
    const random = new Random('invoice', seed);
    const [tax, total] = [0, 1].map(() => `${1 + random.integer(98)}.${10 + random.integer(89)}`);
    const name = `${random.pick(['oak', 'elm', 'ash'])} ${random.pick(['fir', 'yew'])}`;
    const amounts = random.shuffled([`tax ${tax}`, `total due:${total}`]);
    await writeLines(scratch('invoices', `${seed}.pdf`), [
      ['dear sir', `Name: ${name}`],
      [...amounts, 'thank you'],
    ]);
    return { file: `invoices/${seed}.pdf`, name, total };
  };
  const table = async (name, some, extra = '') => {
    const rows = (await Promise.all(some.map(invoice))).map(
      (row) => `${Object.values(row).join(';')}\n`,
    );
    writeFileSync(scratch(name), `File;Name;Total\n${rows.join('')}${extra}`);
    return scratch(name);
  };

  beforeAll(async () =>
    train('extract', await table('values.csv', seeds(0, 24)), { ...QUICK, out: run, epochs: 14 }),
  );

  test('finds the values of new documents, on whichever page, and cuts them out of their words', async () => {
    expect((await evaluate(run, await table('others.csv', seeds(100, 8)))).f1).toBeGreaterThan(0.9);
    const { file, name, total } = await invoice(100);
    const { pages } = await analyze(scratch(file), { models: [run], only: ['entities'] });
    expect(pages.map(({ fields }) => fields)).toMatchObject([
      [{ key: 'Name', value: name }],
      [{ key: 'Total', value: total }],
    ]);
  });

  test('check lists the values that no words spell', async () => {
    const { file, name } = await invoice(2);
    const { task, samples, problems } = await check(
      await table('wrong.csv', [0, 1], `${file};${name};12345.67\n`),
    );
    expect({ task, samples }).toEqual({ task: 'extract', samples: 3 });
    expect(problems).toEqual([`${scratch(file)}: its words do not spell the Total "12345.67"`]);
  });
});

describe('a classifier on DocFormer', () => {
  const LINES = { letter: ['dear sir', 'thank you'], invoice: ['total due', 'tax 12'] };
  const write = async (folder, some) => {
    for (const seed of some) {
      for (const [label, lines] of Object.entries(LINES)) {
        await writeLines(join(folder, label, `${seed}.pdf`), [
          new Random(seed).shuffled([...lines, `Order: ${seed}`]),
        ]);
      }
      await writeLines(join(folder, 'blank', `${seed}.pdf`), [[]]);
    }
    return folder;
  };

  test('learns classes from words, and from their absence', async () => {
    const out = scratch('classes');
    await train('classify', await write(scratch('classed'), seeds(0, 8)), {
      ...QUICK,
      out,
      epochs: 40,
    });
    const others = await write(scratch('unclassed'), seeds(20, 2));
    expect(await evaluate(out, others)).toMatchObject({ samples: 6, accuracy: 1 });
    const { pages } = await analyze(join(others, 'letter/20.pdf'), {
      models: [out],
      only: ['class'],
    });
    expect(pages[0].class.label).toBe('letter');
    expect(pages[0].words).toBeUndefined();
    await exportModel(out, scratch('classes.onnx'));
    expect(existsSync(scratch('classes.onnx'))).toBe(true);
  });

  test('starts from a BERT and a ResNet, and a second run reads no scan again', async () => {
    const recognize = vi
      .spyOn(Ocr.prototype, 'read')
      .mockResolvedValue([{ text: 'total', box: [1, 1, 9, 9] }]);
    const folder = scratch('scanned');
    for (const name of ['letter/0', 'letter/1', 'bill/0', 'bill/1'])
      await writeLines(join(folder, `${name}.pdf`), [['total cafe']]);
    await sharp({ create: { width: 40, height: 40, channels: 3, background: '#eee' } }).toFile(
      join(folder, 'letter/scan.png'),
    );
    const options = {
      from: 'test/fixtures/docformer/bert',
      vision: 'test/fixtures/docformer/resnet18.safetensors',
      epochs: 1,
      threads: 1,
    };
    await train('classify', folder, { ...options, out: scratch('seeing') });
    expect(configOf(scratch('seeing')).architecture.vision.resnet).toBe('resnet18');
    expect(recognize).toHaveBeenCalled();
    recognize.mockClear();
    await train('classify', folder, { ...options, out: scratch('seeing-again') });
    expect((await evaluate(scratch('seeing'), folder)).samples).toBe(5);
    expect(recognize).not.toHaveBeenCalled();
    expect(readdirSync(join(process.env.PAGEWISE_CACHE, 'words')).length).toBeGreaterThan(0);
    recognize.mockRestore();
  });
});

test.each([
  ['extract', { from: 'classifier' }, /classifier: it reads no words/],
  ['extract', { from: tiny, vision: 'none' }, /--vision: the shape of .* is settled/],
  ['extract', { from: tiny, binarize: true }, /--binarize is for detect, not for extract/],
])('train %s with %o is refused', async (task, options, message) => {
  await expect(
    train(task, await writeForms(scratch('two'), [0, 1]), { out: scratch('refused'), ...options }),
  ).rejects.toThrow(message);
});
