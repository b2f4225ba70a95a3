import { expect } from 'vitest';

/** Each value is within `tolerance` of the expected one; for values above 1, relatively so. */
export function expectClose(actual, expected, tolerance, name = 'values') {
  expect(actual.length, `the number of ${name}`).toBe(expected.length);
  const errors = Array.from(expected, (x, i) => Math.abs(actual[i] - x) / Math.max(1, Math.abs(x)));
  expect(
    errors.reduce((a, b) => Math.max(a, b), 0),
    `the largest error in ${name}`,
  ).toBeLessThanOrEqual(tolerance);
}
