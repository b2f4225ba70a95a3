// The training process.
import { causeOf } from '../../system/errors.js';
import type { train } from '../../training/train.js';
import { followParent, tellParent } from '../child.js';
import type { RunNews } from './run.js';

export type RunOrder = Required<Parameters<typeof train>>;

const tell = (news: RunNews): void => tellParent(news);

async function obey([task, data, options]: RunOrder): Promise<void> {
  const { train } = await import('../../training/train.js');
  const { validation } = await train(task, data, {
    ...options,
    onProgress: (progress) => tell({ progress }),
    onProblem: (problem) => tell({ problem }),
  });
  tell({ validation });
}

followParent();
process.once('message', (order: RunOrder) => {
  obey(order).catch((error: unknown) => tell({ error: causeOf(error) }));
});
