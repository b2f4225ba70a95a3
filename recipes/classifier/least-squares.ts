/**
 * Solves `(gram + ridge · I) · xᵀ = targetsᵀ` by Cholesky's method, where `ridge` is a share of the
 * mean of the diagonal. gram: [size, size]; targets and the result: [rows, size].
 */
export function solveRidge(gram: Float64Array, targets: Float64Array, ridge: number): Float64Array {
  const size = Math.sqrt(gram.length);
  const dot = (
    a: Float64Array,
    from: number,
    b: Float64Array,
    start: number,
    count: number,
  ): number => {
    let sum = 0;
    for (let k = 0; k < count; k++) sum += a[from + k] * b[start + k];
    return sum;
  };
  let trace = 0;
  for (let i = 0; i < size; i++) trace += gram[i * size + i];

  const [lower, upper] = [new Float64Array(gram.length), new Float64Array(gram.length)];
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      const rest = gram[i * size + j] - dot(lower, i * size, lower, j * size, j);
      const value = i === j ? Math.sqrt(rest + (ridge * trace) / size) : rest / lower[j * size + j];
      lower[i * size + j] = upper[j * size + i] = value;
    }
  }
  const x = targets.slice();
  for (let row = 0; row < x.length; row += size) {
    for (let i = 0; i < size; i++) {
      x[row + i] = (x[row + i] - dot(lower, i * size, x, row, i)) / lower[i * size + i];
    }
    for (let i = size - 1; i >= 0; i--) {
      const known = dot(upper, i * size + i + 1, x, row + i + 1, size - i - 1);
      x[row + i] = (x[row + i] - known) / lower[i * size + i];
    }
  }
  return x;
}
