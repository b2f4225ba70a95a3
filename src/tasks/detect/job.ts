import {
  augmentScene,
  augmentSceneAsPaper,
  resizeScene,
  type Scene,
} from '../../datasets/object-augmentation.js';
import type { ObjectPage } from '../../datasets/objects/labels.js';
import { groupBy, type Split } from '../../datasets/split.js';
import { fitSides, oppositeTurns } from '../../geometry/box.js';
import { scoreDetections, type JudgedPage } from '../../metrics/detection.js';
import { targetFeeds, targetInputs } from '../../models/rcnn/targets.js';
import { trainablesOf } from '../../models/rcnn/trainables.js';
import { int8Forms } from '../../nn/int8.js';
import { totalOf } from '../../nn/losses.js';
import { mapAhead } from '../../system/pipeline.js';
import { Random } from '../../tensor/random.js';
import { fusedForm, type Feeds } from '../../tensor/session.js';
import { type JobOptions, type ListedJob, type Validation } from '../job.js';
import { fingerprintOf, type PageStore } from '../labelled-pages.js';
import { validationSession } from '../validation-session.js';
import { findingsOf, reframe, type DetectorOutputs, type Finding } from './findings.js';
import { paddedSize, pageFeeds } from './inputs.js';
import { planInt8, traceFeatures, type DetectorModel } from './model.js';

import type { DetectRecipe } from './recipes.js';

const CALIBRATION_PAGES = 4;
const PICTURES = 8;
const MOST_REPEATS = 8;

export interface ObjectData extends Split<ObjectPage> {
  store: PageStore;
  /** The pages of one epoch, some of them several times. */
  epoch: ObjectPage[];
}

/** A small set beside a large one is repeated, by the root of their ratio, so that it is not drowned. */
export function balancedEpoch(training: readonly ObjectPage[]): ObjectPage[] {
  const sets = [...groupBy(training, ({ set }) => set).values()];
  const largest = Math.max(...sets.map(({ length }) => length));
  return sets.flatMap((pages) => {
    const repeats = Math.min(Math.round(Math.sqrt(largest / pages.length)), MOST_REPEATS);
    return Array<ObjectPage[]>(repeats).fill(pages).flat();
  });
}

/** Trains `model` in place. */
export async function detectJob(
  model: DetectorModel,
  data: ObjectData,
  recipe: DetectRecipe,
  { seed, precision, threads }: JobOptions,
): Promise<ListedJob> {
  const { network, config } = model;
  const { architecture, labels, preprocessing } = config;
  const { training, validation, epoch, store } = data;

  const calibration = new Random(seed, 'calibration').sample(training, CALIBRATION_PAGES);
  const plan =
    precision === 'int8' && recipe.frozenBlocks > 0
      ? await planInt8(model, () => Promise.all(calibration.map((page) => store.read(page))), {
          threads,
        })
      : undefined;
  const substitute = plan ? int8Forms(network, plan) : fusedForm;

  network.trunk.backbone.setDropPath(recipe.dropPath, recipe.frozenBlocks);
  const trainables = trainablesOf(network, recipe);
  const targets = targetInputs(architecture, labels.length);
  const terms = network.inTraining(() =>
    network.losses(traceFeatures(network), targets, recipe.proposalSampling),
  );
  const { statistics } = network.trunk;

  const sceneOf = async (page: ObjectPage): Promise<Scene> => {
    const raster = await store.read(page);
    const taught = page.objects.filter(({ isCrowd }) => !isCrowd);
    return { raster, objects: reframe(taught, page, store.turnsOf(page), raster) };
  };
  const feedsOf = ({ raster, objects }: Scene, page: ObjectPage, random: Random): Feeds => {
    const lesson = {
      objects: objects.map((object) => ({ ...object, classIndex: labels.indexOf(object.label) })),
      known: labels.map((label) => page.known.includes(label)),
    };
    return {
      ...pageFeeds(raster, preprocessing),
      ...targetFeeds(lesson, paddedSize(raster), architecture, recipe.anchorSampling, random),
    };
  };

  const features = traceFeatures(network);
  const { boxes, scores, classes } = network.detect(features);
  const outputs = {
    boxes,
    scores,
    classes,
    loss: totalOf(network.losses(features, targets, recipe.proposalSampling)),
  };
  const inference = validationSession(outputs, { trainables, statistics, substitute, threads });

  async function validate(): Promise<Validation> {
    const judged: JudgedPage[] = [];
    const shown = new Map<ObjectPage, Finding[]>(
      new Random(seed, 'pictures').sample(validation, PICTURES).map((page) => [page, []]),
    );
    let loss = 0;
    for await (const [page, whole] of mapAhead(
      validation,
      3,
      async (page) => [page, await sceneOf(page)] as const,
    )) {
      const scene = resizeScene(whole, fitSides(whole.raster, preprocessing));
      const random = new Random(seed, 'validation');
      const results = await inference.run(feedsOf(scene, page, random), { random });
      loss += results.loss.data[0] / validation.length;
      const found = Number.isFinite(loss)
        ? findingsOf(results satisfies DetectorOutputs, labels)
        : [];
      if (shown.has(page)) shown.set(page, reframe(found, scene.raster, 0, whole.raster));
      const turnsBack = oppositeTurns(store.turnsOf(page));
      judged.push({
        truths: page.objects,
        known: page.known,
        found: reframe(found, scene.raster, turnsBack, page),
      });
    }
    const { samples, map, map50, weightedF1, f1 } = scoreDetections(judged, labels);
    const pictures = async (): Promise<Map<string, Uint8Array>> => {
      const { drawFindings } = await import('./pictures.js');
      const drawn = [...shown].map(
        async ([page, found], index) =>
          [
            `predictions/${index + 1}.jpg`,
            await (await drawFindings(await store.read(page), found, labels)).jpeg().toBuffer(),
          ] as const,
      );
      return new Map(await Promise.all(drawn));
    };
    return { samples, loss, scores: { map, map50, weightedF1, f1 }, pictures };
  }

  return {
    model: network,
    config,
    provenance: [],
    recipe,
    trainables,
    loss: totalOf(terms),
    terms,
    statistics,
    substitute,
    samples: epoch.length,
    dataFingerprint: fingerprintOf(data, ({ objects }) => objects),
    async feeds([index], random) {
      const whole = await sceneOf(epoch[index]);
      const scene =
        recipe.augmentation === 'paper'
          ? augmentSceneAsPaper(whole, random)
          : augmentScene(whole, preprocessing, random, recipe.window);
      return feedsOf(scene, epoch[index], random);
    },
    validate,
    close: () => inference.close(),
  };
}
