import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { evaluate, train } from '../../src/index.js';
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
