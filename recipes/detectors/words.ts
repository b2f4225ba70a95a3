// Trains the built-in `words`: npx tsx recipes/detectors/words.ts <FUNSD's folder> [--real-only]
// Run it again to resume. With --real-only it sees no synthetic page, for comparison, and ships nothing.
import { join } from 'node:path';
import { ship } from '../ship.js';
import { runStage, synthetic } from './stage.js';

const [funsd, flag] = process.argv.slice(2);
const shared = { labels: ['word'], judged: [funsd] };

if (flag === '--real-only') {
  const recipe = { learningRate: 2e-3 };
  await runStage({
    ...shared,
    from: 'dit-words',
    out: 'runs/words-real-only',
    repeats: { [funsd]: 4 },
    recipe,
    steps: 2440,
    seed: 1,
  });
} else {
  const forms = join(await synthetic('runs/synthetic-forms', 700, 2, ['form', 'letter']), 'words');
  const others = join(await synthetic('runs/synthetic-pages', 400, 3), 'words');
  const first = await runStage({
    ...shared,
    from: 'dit-words',
    out: 'runs/words-1',
    repeats: { [forms]: 1, [others]: 1, [funsd]: 2 },
    recipe: { learningRate: 2e-3, finalLearningRate: 1e-3 },
    steps: 1100,
    seed: 1,
  });
  const second = await runStage({
    ...shared,
    from: first,
    out: 'runs/words-2',
    repeats: { [forms]: 1, [others]: 1, [funsd]: 20 },
    recipe: { learningRate: 1.3e-3 },
    steps: 1340,
    seed: 2,
  });
  await ship(second, 'words');
}
