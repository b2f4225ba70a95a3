import { z } from 'zod';
import type { Progress } from '../../system/progress.js';
import type { ModelTask } from '../../tasks/model-task.js';
import { LESSONS, type Lesson } from '../corrections/labels.js';

export const TASKS: Record<Lesson, ModelTask> = {
  class: 'classify',
  regions: 'detect',
  entities: 'extract',
  fields: 'extract',
};

export const runRequestSchema = z.strictObject({
  lesson: z.enum(LESSONS),
  /** The recipe's own length, by default. */
  minutes: z.number().positive().optional(),
});

export type RunRequest = z.infer<typeof runRequestSchema>;

/** What the server keeps beside a run folder. */
export const runSchema = runRequestSchema.extend({
  id: z.string().regex(/^[a-z]+-\d+$/),
  startedAt: z.iso.datetime(),
  pages: z.int(),
  state: z.enum(['running', 'done', 'stopped', 'failed']),
  /** Whether the server analyses with this run's model. */
  isInUse: z.boolean(),
  /** The pages that were left out, with the causes. */
  problems: z.array(z.string()),
  validation: z.object({ samples: z.int(), scores: z.record(z.string(), z.number()) }).optional(),
  error: z.string().optional(),
});

export type Run = z.infer<typeof runSchema>;

export interface RunStatus extends Run {
  hasModel: boolean;
  progress?: Progress;
}

/** What the training process tells. */
export interface RunNews extends Pick<Run, 'validation' | 'error'> {
  progress?: Progress;
  problem?: string;
}
