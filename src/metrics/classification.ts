export interface ClassScores {
  samples: number;
  accuracy: number;
  /** The mean negative log of the probability given to the true class. */
  loss: number;
  labels: string[];
  /** How many pages of each true class (row) were given each class (column). */
  confusion: number[][];
}

export function softmaxOf(logits: ArrayLike<number>): number[] {
  const values = Array.from(logits);
  const peak = values[indexOfLargest(values)];
  const powers = values.map((value) => Math.exp(value - peak));
  const total = powers.reduce((sum, power) => sum + power, 0);
  return powers.map((power) => power / total);
}

export function indexOfLargest(values: ArrayLike<number>): number {
  let best = 0;
  for (let index = 1; index < values.length; index++)
    if (values[index] > values[best]) best = index;
  return best;
}

/** Counts predictions as they come. */
export class ClassTally {
  private readonly confusion: number[][];
  private samples = 0;
  private totalLoss = 0;

  constructor(private readonly labels: readonly string[]) {
    this.confusion = labels.map(() => labels.map(() => 0));
  }

  add(logits: ArrayLike<number>, truth: number): void {
    const probabilities = softmaxOf(logits);
    this.confusion[truth][indexOfLargest(probabilities)]++;
    this.totalLoss -= Math.log(Math.max(probabilities[truth], Number.MIN_VALUE));
    this.samples++;
  }

  scores(): ClassScores {
    const { samples, confusion, totalLoss } = this;
    const right = confusion.reduce((sum, row, index) => sum + row[index], 0);
    const labels = [...this.labels];
    return { samples, accuracy: right / samples, loss: totalLoss / samples, labels, confusion };
  }
}
