export interface Schedule {
  learningRate: number;
  finalLearningRate: number;
  /** The share of the run over which the rate rises from 0. */
  warmup: number;
}

/** A linear rise, then half a cosine. `progress` runs from 0 to 1, by steps or by the clock. */
export function learningRateAt(progress: number, schedule: Schedule): number {
  const { learningRate, finalLearningRate, warmup } = schedule;
  if (progress < warmup) return (learningRate * progress) / warmup;
  const angle = (Math.PI * Math.min(progress - warmup, 1 - warmup)) / (1 - warmup);
  return finalLearningRate + ((learningRate - finalLearningRate) * (1 + Math.cos(angle))) / 2;
}
