import type { SplitName } from '../split.js';

/** A document that has a class, or one page of it. */
export interface LabelledFile {
  path: string;
  label: string;
  /** From 1. Without it, every page has the label. */
  page?: number;
  split?: SplitName;
}

export interface ClassListing {
  files: LabelledFile[];
  /** One line for each entry that cannot be used, with its name and the cause. */
  problems: string[];
}

/** Labels that differ only in letter case, or in how words are joined, are one label. */
export function labelKey(label: string): string {
  return label
    .normalize()
    .toLowerCase()
    .replace(/[\s_-]+/g, ' ')
    .trim();
}

/** Finds the index of a label among `labels`, however it is spelt. */
export function labelFinder(labels: readonly string[]): (label: string) => number | undefined {
  const exact = new Map(labels.map((label, index) => [label, index]));
  const loose = new Map(labels.map((label, index) => [labelKey(label), index]));
  return (label) => exact.get(label) ?? loose.get(labelKey(label));
}

/** Says that `label` is none of a model's. */
export function describeStranger(label: string, labels: readonly string[]): string {
  const known = labels.slice(0, 20).join(', ') + (labels.length > 20 ? ', ...' : '');
  return `the model has no class "${label}", only ${known}`;
}
