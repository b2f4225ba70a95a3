import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import fc from 'fast-check';
import { create } from 'tar';
import { beforeAll, expect, test } from 'vitest';
import { interleave, shuffle } from '../../src/datasets/corpus/mixing.js';
import { corpusPages } from '../../src/datasets/corpus/pages.js';
import { Random } from '../../src/tensor/random.js';
import { writeLines } from '../form-pages.js';
import { writePage } from '../pages.js';
import { scratchFolder } from '../scratch.js';

const scratch = scratchFolder();
const MEMBERS = ['a.png', 'a.json', '._a.png', 'b.PDF', 'c.png'];

async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

async function list(paths, seed = 0) {
  const problems = [];
  const options = { onProblem: (problem) => problems.push(problem) };
  const pages = await collect(corpusPages(paths, new Random(seed), options));
  return { pages, names: pages.map(({ path, page }) => `${basename(path)}:${page}`), problems };
}

beforeAll(async () => {
  for (const name of ['a.png', '._a.png', 'c.png'])
    await writePage(scratch('members', name), 'top');
  writeFileSync(scratch('members/a.json'), '{}');
  await writeLines(scratch('members/b.PDF'), [['one'], ['two']]);
  for (const [file, gzip] of [
    ['plain.tar', false],
    ['packed.tar.gz', true],
  ])
    await create({ file: scratch(file), cwd: scratch('members'), gzip }, MEMBERS);
});

test('mixing gives every item once, and a seed repeats its order', async () => {
  const lengths = fc.array(fc.nat(9), { maxLength: 12 });
  const property = fc.asyncProperty(
    lengths,
    fc.integer({ min: 1, max: 8 }),
    async (sizes, room) => {
      const streams = sizes.map((length, i) => Array.from({ length }, (_, j) => 10 * i + j));
      const mix = (random) => collect(shuffle(interleave(streams, room, random), room, random));
      const mixed = await mix(new Random(room));
      expect(mixed.toSorted((a, b) => a - b)).toEqual(streams.flat());
      expect(await mix(new Random(room))).toEqual(mixed);
    },
  );
  await fc.assert(property, { seed: 1 });
});

test('mixing reads no further ahead than its room, and closes what it opened', async () => {
  let [read, open] = [0, 0];
  function* endless() {
    try {
      for (open++; ;) yield read++;
    } finally {
      open--;
    }
  }
  const random = new Random(0);
  const streams = Array.from({ length: 100 }, endless);
  for await (const item of shuffle(interleave(streams, 3, random), 50, random))
    if (item > 200) break;
  expect(read).toBeLessThan(260);
  expect(open).toBe(0);
});

test.each(['plain.tar', 'packed.tar.gz'])('%s gives the pages of its documents', async (name) => {
  const { pages, names, problems } = await list([scratch(name)]);
  expect(names.sort()).toEqual(
    ['a.png:1', 'b.PDF:1', 'b.PDF:2', 'c.png:1'].map((x) => `${name}#${x}`),
  );
  expect(problems).toEqual([]);
  const { bytes } = pages.find(({ path }) => path.endsWith('c.png'));
  expect(Buffer.from(bytes).equals(readFileSync(scratch('members/c.png')))).toBe(true);
});

test.each(['plain.tar', 'packed.tar.gz'])(
  '%s, cut short, is named and never hangs',
  async (name) => {
    const whole = readFileSync(scratch(name));
    writeFileSync(scratch(`cut-${name}`), whole.subarray(0, whole.length - 3000));
    const { problems } = await list([scratch(`cut-${name}`)]);
    expect(problems.join()).toContain(`cut-${name}: the shard is damaged`);
  },
);

test('a folder gives its documents and shards at any depth, and names what is bad', async () => {
  mkdirSync(scratch('corpus/deep/er'), { recursive: true });
  symlinkSync(scratch('members'), scratch('corpus/deep/er/linked'));
  symlinkSync(scratch('corpus'), scratch('corpus/deep/loop'));
  symlinkSync(scratch('plain.tar'), scratch('corpus/0.tar'));
  symlinkSync(scratch('nowhere'), scratch('corpus/gone.png'));
  for (const name of ['bad.pdf', 'bad.tar'])
    writeFileSync(scratch('corpus', name), 'no'.repeat(600));
  const paths = [scratch('corpus'), scratch('missing')];
  const { names, problems } = await list(paths);
  expect(new Set(names).size).toBe(8);
  expect(problems.map((problem) => basename(problem.split(': ')[0])).sort()).toEqual([
    'bad.pdf',
    'bad.tar',
    'gone.png',
    'missing',
  ]);
  expect((await list(paths)).names).toEqual(names);
  expect((await list(paths, 1)).names).not.toEqual(names);
});
