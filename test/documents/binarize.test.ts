import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { binarize } from '../../src/documents/binarize.js';
import type { Raster } from '../../src/documents/page.js';

type Case = Omit<Raster, 'data'> & { pixels: string; expected: string };

const fixture = new URL('../fixtures/binarize.json', import.meta.url);
const cases = JSON.parse(readFileSync(fixture, 'utf8')) as Case[];
const decode = (text: string): Uint8Array => Uint8Array.from(Buffer.from(text, 'base64'));

test.each(cases)('gives the pixels of OpenCV at $width x $height x $channels', (page) => {
  const { width, height, channels } = page;
  const data = decode(page.pixels);
  const expected = { width, height, channels: 1, data: decode(page.expected) };
  expect(binarize({ width, height, channels, data })).toEqual(expected);
  expect(data).toEqual(decode(page.pixels));
});

test.each([0, 128, 255])('finds no ink on a page that is %i all over', (shade) => {
  const data = new Uint8Array(50 * 60).fill(shade);
  const white = data.map(() => 255);
  expect(binarize({ width: 50, height: 60, channels: 1, data }).data).toEqual(white);
});
