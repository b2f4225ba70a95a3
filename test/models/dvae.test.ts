import { expect, test } from 'vitest';
import { Dvae } from '../../src/models/dvae/dvae.js';
import { Backpropagation } from '../../src/nn/backpropagation.js';
import { floats } from '../../src/tensor/array.js';
import { evaluate } from '../../src/tensor/session.js';
import { constant } from '../../src/tensor/sources.js';
import { waves } from './docformer-fixtures.js';

test('a collapsed codebook comes back, even with no weight learning', async () => {
  const architecture = { layout: 'strided', channels: 1, width: 8, codes: 16, codeWidth: 2 };
  const network = new Dvae(architecture).initialize(0);
  network.coders.logits.bias.value.data[0] = 12;
  const pixels = constant(waves([1, 1, 128, 128]));
  const codesInUse = async () => {
    const counts = network.counts(network.tokenize(pixels));
    return (await evaluate({ counts }, {}, { threads: 1 })).counts.data.filter(Boolean).length;
  };
  expect(await codesInUse()).toBe(1);

  const half = constant(floats([], [0.5]));
  const { terms, statistics } = network.losses(pixels, half, half, 0);
  const pass = await Backpropagation.compile(terms.perplexity, [], { statistics, threads: 1 });
  for (let run = 0; run < 1000; run++) await pass.run([{ feeds: {}, samples: 1 }]);
  await pass.close();
  expect(await codesInUse()).toBeGreaterThanOrEqual(12);
});
