// Uses an installed `pagewise serve`: the viewer with each of its files, and one analysis.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { argv } from 'node:process';
import { URL } from 'node:url';

const [server, sample] = argv.slice(2);

async function request(path, init) {
  const response = await globalThis.fetch(new URL(path, server), init);
  assert.equal(response.status, 200, `${path}: ${response.statusText}`);
  return response;
}

const page = await (await request('/')).text();
const files = [...page.matchAll(/(?:src|href)="([^":]+)"/g)].map(([, path]) => path);
assert.ok(files.some((path) => path.endsWith('.js')));
for (const path of files) assert.notEqual(await (await request(path)).text(), '');

const upload = { method: 'POST', body: readFileSync(sample) };
const { pages } = await (await request('/v1/analyze?only=class&pages=2', upload)).json();
assert.equal(pages[0].class.label, 'invoice');
