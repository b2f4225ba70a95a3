import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');

const FENCE = /^ *```(sh|ts)\n(.*?)^ *```$/gms;

/** Each page of the manual that has `sh` or `ts` blocks, with those in their order. */
export function manualPages() {
  const docs = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
  return ['README.md', ...docs.map((name) => `docs/${name}`)]
    .map((path) => {
      const text = readFileSync(join(ROOT, path), 'utf8');
      const blocks = [...text.matchAll(FENCE)].map(({ 1: language, 2: code, index }) => ({
        language,
        code,
        place: `${path}:${text.slice(0, index).split('\n').length}`,
      }));
      return { path, blocks };
    })
    .filter(({ blocks }) => blocks.length > 0);
}

/** The commands of a shell block, without comments. A clone's way to name Pagewise becomes the usual one. */
export function commandsOf(code) {
  return code
    .replaceAll('\\\n', ' ')
    .replace(/(^|\s)#.*/g, '')
    .replace(/node dist\/cli\/main\.js|npx pagewise/g, 'pagewise')
    .split(/\n|&&/)
    .map((command) => command.trim())
    .filter(Boolean);
}
