import { join } from 'node:path';
import type { Raster } from '../documents/page.js';
import type { Turns } from '../geometry/box.js';
import { indexOfLargest, softmaxOf } from '../metrics/classification.js';
import { findSnippets, OrientationNet, SNIPPET, snippetPixels } from '../models/orientation.js';
import { Session } from '../tensor/session.js';
import { input } from '../tensor/sources.js';
import { assignWeights } from '../weights/assign.js';
import { builtInPath } from '../weights/locate.js';
import { readWeights, WEIGHTS_FILE } from '../weights/model-folder.js';

const FIRST_LOOK = 8;
const SECOND_LOOK = 48;
const LEAST_SNIPPETS = 3;
/** The costly look at all four views needs this much evidence from one. */
const SUSPICION = 0.45;
/** Most pages are upright, so one is turned only on strong evidence. */
const CONFIDENCE = 0.7;
const ALL_TURNS = [0, 1, 2, 3] as const;

let loading: Promise<Session<'logits'>> | undefined;

async function load(): Promise<Session<'logits'>> {
  const path = join(builtInPath('orientation'), WEIGHTS_FILE);
  const network = new OrientationNet();
  assignWeights(network, await readWeights(path), path);
  const logits = network.forward(input('snippets', ['pages', 'count', SNIPPET, SNIPPET]));
  return Session.compile({ logits }, { threads: 1 });
}

/** For each number of turns, how likely it is to make the snippets upright, from several views. */
async function odds(snippets: Raster[], views: readonly Turns[]): Promise<number[]> {
  const session = await (loading ??= load());
  const pixels = snippetPixels(views.map((turns) => ({ snippets, turns })));
  const { data } = (await session.run({ snippets: pixels })).logits;
  const meanLogit = (turns: number): number =>
    views.reduce<number>((sum, view, row) => sum + data[4 * row + ((turns - view + 4) % 4)], 0) /
    views.length;
  return softmaxOf(ALL_TURNS.map(meanLogit));
}

/** The clockwise turns that make a picture of a page upright; 0 if it is unclear. */
export async function turnsOfPixels(raster: Raster): Promise<Turns> {
  const few = findSnippets(raster, FIRST_LOOK);
  if (few.length < LEAST_SNIPPETS || (await odds(few, [0]))[0] > 0.5) return 0;
  const many = findSnippets(raster, SECOND_LOOK);
  if (Math.max(...(await odds(many, [0])).slice(1)) < SUSPICION) return 0;
  const probabilities = await odds(many, ALL_TURNS);
  const turns = indexOfLargest(probabilities) as Turns;
  return probabilities[turns] >= CONFIDENCE ? turns : 0;
}
