import { z } from 'zod';
import { upTo } from '../dit/architecture.js';

/** The side of the square of pixels that one code stands for. */
export const CELL = 8;

export const dvaeArchitectureSchema = z.object({
  family: z.literal('dvae'),
  /** `strided` is the paper's three stages. `patches` works on whole cells, at a thousandth of the cost. */
  layout: z.enum(['strided', 'patches']),
  channels: z.union([z.literal(1), z.literal(3)]),
  width: upTo(4096),
  codes: upTo(65536),
  /** The length of a code's vector. With `patches`, it is a cell's pixels. */
  codeWidth: upTo(4096),
});

export type DvaeArchitecture = z.infer<typeof dvaeArchitectureSchema>;

export const DVAE_PRESETS: ReadonlyMap<string, DvaeArchitecture> = new Map([
  [
    'dvae-small',
    { family: 'dvae', layout: 'patches', channels: 1, width: 32, codes: 2048, codeWidth: 64 },
  ],
  [
    'dvae-base',
    { family: 'dvae', layout: 'strided', channels: 3, width: 256, codes: 8192, codeWidth: 512 },
  ],
] as const);
