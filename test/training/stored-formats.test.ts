import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { evaluate, train } from '../../src/index.js';
import { writeShapes } from '../box-pages.js';
import { writeForms } from '../form-pages.js';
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
