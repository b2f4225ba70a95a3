export interface MatchCounts {
  matches: number;
  detections: number;
  truths: number;
}

export interface PrecisionRecall {
  precision: number;
  recall: number;
  f1: number;
}

/** Each truth in turn takes the first of its candidate detections that is still free. */
export function countFirstMatches(candidatesByTruth: readonly (readonly number[])[]): number {
  const taken = new Set<number>();
  for (const candidates of candidatesByTruth) {
    const free = candidates.find((detection) => !taken.has(detection));
    if (free !== undefined) taken.add(free);
  }
  return taken.size;
}

/** Scores of the summed counts. What would divide by zero is 0. */
export function pooledScores(counts: readonly MatchCounts[]): PrecisionRecall {
  const total = (key: keyof MatchCounts): number => counts.reduce((sum, one) => sum + one[key], 0);
  const [matches, detections, truths] = [total('matches'), total('detections'), total('truths')];
  if (matches === 0) return { precision: 0, recall: 0, f1: 0 };
  return {
    precision: matches / detections,
    recall: matches / truths,
    f1: (2 * matches) / (detections + truths),
  };
}
