import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resample } from '../../src/documents/resample.js';

const side = fc.integer({ min: 1, max: 40 });

test('blank lines, which are passed over, come out as if they had been computed', () => {
  const rows = fc.array(fc.oneof({ arbitrary: fc.constant(255), weight: 5 }, fc.nat(255)), {
    minLength: 1,
    maxLength: 40,
    size: 'max',
  });
  const property = fc.property(
    rows,
    side,
    side,
    fc.constantFrom('bilinear', 'bicubic'),
    (greys, width, height, filter) => {
      const page = (columns, greyAt) => {
        const data = Uint8Array.from({ length: columns * greys.length }, (_, i) =>
          greyAt(i % columns, Math.floor(i / columns)),
        );
        return { width: columns, height: greys.length, channels: 1, data };
      };
      const plain = page(9, (x, y) => greys[y]);
      // A black margin outside the crop leaves no line blank.
      const edged = page(10, (x, y) => (x === 9 ? 0 : greys[y]));
      const crop = [0, 0, 9, greys.length];
      expect(resample(plain, { width, height }, filter)).toEqual(
        resample(edged, { width, height }, filter, crop),
      );
    },
  );
  fc.assert(property, { seed: 1 });
});
