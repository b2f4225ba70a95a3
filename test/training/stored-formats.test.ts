import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { check, evaluate, train } from '../../src/index.js';
import { Folder } from '../../src/server/corrections/folder.js';
import { CorrectionStore } from '../../src/server/corrections/store.js';
import { writeShapes } from '../box-pages.js';
import { writeForms, writeLines } from '../form-pages.js';
import { scratchFolder } from '../scratch.js';

const scratch = scratchFolder();

// These files stand for what users have stored, and are never written anew.
test('a model of format 1 still opens, and its run still resumes', async () => {
  const [pages, run] = ['pages', 'run'].map((part) => `test/fixtures/format-1/${part}`);
  expect(await evaluate(run, pages)).toMatchObject({ samples: 9, accuracy: 1 });
  cpSync(run, scratch('run'), { recursive: true });
  const shares = [];
  const onProgress = ({ title, done }) => title === 'Training' && shares.push(done);
  const result = await train('classify', pages, {
    out: scratch('run'),
    resume: true,
    threads: 1,
    onProgress,
  });
  expect(result).toMatchObject({ steps: 300, validation: { scores: { accuracy: 1 } } });
  expect(shares.length).toBeLessThan(300);
});

test('a detector and an extractor of format 1 still find what they found', async () => {
  const shapes = await writeShapes(scratch('shapes'), [100, 101, 102, 103]);
  expect((await evaluate('test/fixtures/format-1/detector', shapes)).map50).toBe(1);
  const forms = await writeForms(scratch('forms'), [100, 101]);
  expect(await evaluate('test/fixtures/format-1/extractor', forms)).toMatchObject({
    f1: 1,
    pairs: { f1: 1 },
  });
});

test.each([
  ['tokenizer', 0.02143],
  ['pretrain-dit', 1.62665],
  ['pretrain-docformer', 9.38462],
])('a %s of format 1 still has the loss that it had', async (task, loss) => {
  const data =
    task === 'pretrain-docformer'
      ? await writeLines(scratch('texts.pdf'), Array(4).fill(['thank you dear sir']))
      : 'test/fixtures/format-1/pages';
  const scores = await evaluate(`test/fixtures/format-1/${task}`, data, { threads: 1 });
  expect(scores.pretrainingLoss / loss).toBeCloseTo(1, 2);
});

test('corrections of format 1 still open, and give all their labels', async () => {
  cpSync('test/fixtures/format-1/corrections', scratch('corrections'), { recursive: true });
  await new CorrectionStore(await Folder.open(scratch('corrections')), []).refresh();
  const labels = {};
  for (const data of ['classes.csv', 'regions.json', 'entities', 'fields'])
    Object.assign(labels, (await check(scratch('corrections', data))).classes);
  expect(labels).toEqual({ memo: 1, bar: 1, question: 1, answer: 1, name: 1 });
});
