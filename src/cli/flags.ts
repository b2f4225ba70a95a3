// How the values of flags are read.
import { InvalidArgumentError } from 'commander';

export const MODEL = 'a built-in name, a model or run folder, a weight file, or a Hub id';

export function number(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text)))
    throw new InvalidArgumentError('Give a number.');
  return Number(text);
}

export const list = (text: string, before: string[] = []): string[] => [
  ...before,
  ...text
    .toLowerCase()
    .split(/[,+]/)
    .map((item) => item.trim()),
];
export const repeated = (text: string, before: string[] = []): string[] => [...before, text];
