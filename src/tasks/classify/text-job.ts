import type { Split } from '../../datasets/split.js';
import { shakeWords } from '../../datasets/word-augmentation.js';
import { ClassTally } from '../../metrics/classification.js';
import { TextClassifier } from '../../models/docformer/networks.js';
import { crossEntropy, oneHot } from '../../nn/losses.js';
import { input } from '../../tensor/sources.js';
import { tune, type TextRecipe } from '../docformer/recipes.js';
import type { TextStart } from '../docformer/start.js';
import type { TextPage } from '../docformer/text-page.js';
import { PageEncoder } from '../docformer/windows.js';
import { validationOf, type JobOptions, type ListedJob } from '../job.js';
import { fingerprintOf, PageStore } from '../labelled-pages.js';
import { validationSession } from '../validation-session.js';
import type { CommonOptions } from '../options.js';
import type { LabelledPage } from './pages.js';
import type { TextClassifierConfig } from './text-model.js';

export interface TextClassData extends Split<LabelledPage> {
  labels: string[];
  texts: ReadonlyMap<LabelledPage, TextPage>;
}

/** Fine-tunes a DocFormer on labelled pages. */
export function textClassifyJob(
  start: TextStart,
  data: TextClassData,
  recipe: TextRecipe,
  options: CommonOptions & Pick<JobOptions, 'seed'>,
): ListedJob {
  const { labels, training, validation, texts } = data;
  const config: TextClassifierConfig = { ...start.config, task: 'classify', labels };
  const network = new TextClassifier(start.encoder, labels.length);
  if (start.source?.task === 'classify' && start.source.labels.join('\n') === labels.join('\n')) {
    for (const [name, parameter] of network.head.parameters()) {
      const old = start.source.head.get(name);
      if (old) parameter.assign(old.data);
    }
  }
  const trainables = tune(network.initialize(options.seed), recipe);
  const loss = network.inTraining(() =>
    crossEntropy(network.trace(), input('targets', [1, labels.length])),
  );
  const { statistics } = network.encoder;

  const [encoder, store] = [
    new PageEncoder(config),
    new PageStore((page) => page.render(), options),
  ];
  const seen = async (page: LabelledPage): Promise<TextPage> => ({
    ...(texts.get(page) as TextPage),
    raster: config.architecture.vision ? await store.read(page) : undefined,
  });
  const inference = validationSession(
    { logits: network.trace() },
    { trainables, statistics, threads: options.threads },
  );

  return {
    model: network,
    config,
    provenance: [],
    recipe,
    trainables,
    loss,
    statistics,
    samples: training.length,
    dataFingerprint: fingerprintOf(data, ({ label }) => label),
    async feeds([index], random) {
      const page = await seen(training[index]);
      const words = recipe.isAugmented ? shakeWords(page.words, page, random) : page.words;
      return {
        ...encoder.firstWindow({ ...page, words }, { chance: recipe.hiding, random }),
        targets: oneHot([labels.indexOf(training[index].label)], labels.length),
      };
    },
    async validate() {
      const tally = new ClassTally(labels);
      for (const page of validation) {
        const outputs = await inference.run(encoder.firstWindow(await seen(page)));
        tally.add(outputs.logits.data, labels.indexOf(page.label));
      }
      return validationOf(tally.scores());
    },
    close: () => inference.close(),
  };
}
