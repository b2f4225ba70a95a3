import { beforeAll, expect, test } from 'vitest';
import { scratchFolder } from '../scratch.js';
import { commandsOf, manualPages } from './blocks.js';
import { writeStarts } from './fixtures.js';
import { javascriptOf, typeErrorsOf } from './programs.js';
import { Reader } from './reader.js';
import { followCommand } from './shell-rules.js';

const scratch = scratchFolder();
const pages = manualPages();

let starts;
beforeAll(async () => {
  starts = await writeStarts(scratch('starts'));
});

/** Follows a page to its end, and gives a line for each example that failed. */
async function failuresOf(page) {
  const [reader, failures] = [new Reader(scratch(page.path), starts), []];
  for (const block of page.blocks) {
    const note = (example) => (error) => failures.push(`${block.place}: ${example}: ${error}`);
    if (block.language === 'ts')
      await reader.runProgram(javascriptOf(page, block)).catch(note('the program'));
    else
      for (const command of commandsOf(block.code))
        await followCommand(command, reader).catch(note(command));
  }
  await reader.leave();
  return failures;
}

test.concurrent.for(pages)('the examples of $path work', { timeout: 400_000 }, async (page) => {
  expect(await failuresOf(page)).toEqual([]);
});

test('the programs have the right types', () => {
  expect(pages.map(({ path }) => path)).toContain('docs/library.md');
  expect(typeErrorsOf(pages, scratch('programs'))).toEqual([]);
});

test('a wrong example fails', async () => {
  const wrong = [
    ['sh', 'pagewise analyze invoice.pdf --colour', "unknown option '--colour'"],
    ['sh', 'pagewise analyze unheard-of.pdf', 'no such file'],
    ['sh', 'pagewise analyze brief.pdf --lang deu --colour', '--last-flag'],
    ['sh', 'pagewise train classify pages/ --from dit-bass', 'dit-bass: no such file'],
    ['sh', 'npm run benchmark', 'to have property'],
    ['sh', 'make', 'no rule'],
    ['ts', "import { analyse } from 'pagewise'; analyse();", 'does not provide an export'],
  ];
  const blocks = wrong.map(([language, code]) => ({ language, code, place: 'wrong.md' }));
  expect(await failuresOf({ path: 'wrong.md', blocks })).toEqual(
    wrong.map(([, , cause]) => expect.stringContaining(cause)),
  );
});
