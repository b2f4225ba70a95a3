import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  augmentAsPaper,
  eraseRandomly,
  RAND_AUGMENT_EDITS,
  randomResizedCrop,
} from '../../src/datasets/paper-augmentation.js';
import { augmentScan } from '../../src/datasets/scan-augmentation.js';
import { openDocument } from '../../src/documents/open.js';
import { floats } from '../../src/tensor/array.js';
import { Random } from '../../src/tensor/random.js';
import { readSafetensors } from '../../src/weights/safetensors.js';

const picture = await (
  await (await openDocument('test/fixtures/dit/picture.png')).page(1)
).render({ longSide: 1000 });
const { tensors: edited } = await readSafetensors('test/fixtures/dit/edited.safetensors');

test.each(Object.keys(RAND_AUGMENT_EDITS))("RandAugment's %s agrees with timm's", (name) => {
  const { data } = RAND_AUGMENT_EDITS[name](picture, 0.7, 0.7);
  const differences = Array.from(edited.get(name).data, (value, i) => Math.abs(value - data[i]));
  // Pillow's affine maps use a sharper cubic than its resizing, which ours share.
  const tolerance = /rotate|shear|shift/.test(name) ? 4 : 0.6;
  expect(differences.reduce((a, b) => a + b) / data.length).toBeLessThan(tolerance);
});

const sizes = fc.record({
  width: fc.integer({ min: 1, max: 90 }),
  height: fc.integer({ min: 1, max: 90 }),
});

test('a crop has some area, and lies inside a page of any shape', () => {
  const property = fc.property(sizes, fc.integer(), (size, seed) => {
    const [left, top, right, bottom] = randomResizedCrop(size, new Random(seed));
    expect(0 <= left && left < right && right <= size.width).toBe(true);
    expect(0 <= top && top < bottom && bottom <= size.height).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});

test.each([augmentAsPaper, augmentScan])(
  '%o gives the size asked for, follows its seed and leaves the page alone',
  (augment) => {
    const before = Uint8Array.from(picture.data);
    const property = fc.property(sizes, fc.integer(), (size, seed) => {
      const result = augment(picture, size, new Random(seed));
      expect(result).toMatchObject({ ...size, channels: 3 });
      expect(Buffer.compare(result.data, augment(picture, size, new Random(seed)).data)).toBe(0);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
    expect(Buffer.compare(picture.data, before)).toBe(0);
  },
);

test('erasing strikes a quarter of the samples', () => {
  const pixels = floats([2000, 1, 16, 16]);
  eraseRandomly(pixels, new Random(0));
  const struck = new Set(Array.from(pixels.data, (value, i) => (value === 0 ? -1 : i >> 8)));
  expect(Math.abs(struck.size / 2000 - 0.25)).toBeLessThan(0.03);
});
