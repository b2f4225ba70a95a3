// Table cells on the cTDaR pages that are set aside. docs/tables.md says how they are scored.
import { join, parse } from 'node:path';
import { SPLIT_SEED } from '../recipes/detectors/stage.js';
import { cellsOfTables, type InkedCell } from '../src/analysis/cells.js';
import { arrangeRegions, type Region } from '../src/analysis/regions.js';
import { listObjects } from '../src/datasets/objects/listing.js';
import { splitSets } from '../src/datasets/split.js';
import { heightOf, medianOf, middleX, middleY } from '../src/documents/layout/measures.js';
import { openDocument } from '../src/documents/open.js';
import { type Box, iou } from '../src/geometry/box.js';
import { Analyzer } from '../src/index.js';
import {
  adjacencyCounts,
  type CellMatch,
  type RelatedCells,
  relationsOf,
} from '../src/metrics/adjacency.js';
import { IOU_THRESHOLDS, weightedF1Of } from '../src/metrics/ctdar-f1.js';
import { type MatchCounts, pooledScores } from '../src/metrics/matching.js';
import { UprightPage } from '../src/tasks/upright-page.js';
import { withWordCache } from '../src/tasks/word-cache.js';
import { readCellLabels } from './ctdar-cells.js';
import { DATA, median, report, secondsOf } from './harness.js';

const SET = join(DATA, 'ctdar2019_modern');

interface Judged {
  truths: RelatedCells[];
  found: Map<Region, InkedCell[]>;
  seconds: number;
}

const holdsMiddle: CellMatch = (labelled, [x1, y1, x2, y2]) =>
  middleX(labelled) >= x1 &&
  middleX(labelled) < x2 &&
  middleY(labelled) >= y1 &&
  middleY(labelled) < y2;

/** The labels leave out cells that hold only a dash, so those count as blank. */
function relatedCells({ box }: Region, cells: InkedCell[], part: 'box' | 'ink'): RelatedCells {
  const inked = cells.filter((cell): cell is InkedCell & { ink: Box } => cell.ink !== undefined);
  const usual = medianOf(inked.map(({ ink }) => heightOf(ink)));
  const written = inked.filter(({ ink }) => heightOf(ink) > Math.min(4, 0.4 * usual));
  return { box, cells: written.map((cell) => cell[part]), relations: relationsOf(written) };
}

function scoresOf(pages: readonly Judged[]): string[] {
  const countsOf = (
    { truths, found }: Judged,
    part: 'box' | 'ink',
    isMatch: CellMatch,
  ): MatchCounts => {
    const tables = [...found].map(([region, cells]) => relatedCells(region, cells, part));
    return adjacencyCounts(truths, tables, isMatch);
  };
  const byPlace = pooledScores(pages.map((page) => countsOf(page, 'box', holdsMiddle)));
  const byIou = pages.map((page) =>
    IOU_THRESHOLDS.map((least) => countsOf(page, 'ink', (a, b) => iou(a, b) >= least)),
  );
  const f1s = IOU_THRESHOLDS.map((_, at) => pooledScores(byIou.map((page) => page[at])).f1);
  const times = pages.flatMap(({ found, seconds }) =>
    found.size > 0 ? [(1000 * seconds) / found.size] : [],
  );
  const scores = [byPlace.precision, byPlace.recall, byPlace.f1, ...f1s, weightedF1Of(byIou)];
  return [...scores.map((score) => score.toFixed(3)), median(times).toFixed(1)];
}

export async function benchCells(): Promise<void> {
  const { validation } = splitSets((await listObjects([SET])).pages, SPLIT_SEED);
  const analyzer = await Analyzer.open({ only: ['regions'] });
  const [labelled, detected]: Judged[][] = [[], []];
  await withWordCache({}, async (cache) => {
    for (const { path } of validation) {
      const truths = await readCellLabels(
        join(SET, 'Annotations/TrainSet', `${parse(path).name}.xml`),
      );
      const document = await openDocument(path);
      const upright = new UprightPage(await document.page(1));
      const { words } = await cache.wordsOf(upright, path);
      const judge = async (regions: Region[]): Promise<Judged> => {
        const arranged = arrangeRegions(regions, words, upright.page, await upright.turns());
        let found = new Map<Region, InkedCell[]>();
        const seconds = await secondsOf(
          async () => (found = await cellsOfTables(arranged, words, upright)),
        );
        return { truths, found, seconds };
      };
      labelled.push(await judge(truths.map(({ box }) => ({ label: 'table', score: 1, box }))));
      detected.push(await judge((await analyzer.analyze(path)).pages[0].regions ?? []));
      await document.close();
    }
  });
  await analyzer.close();
  const tables = labelled.flatMap(({ truths }) => truths).length;
  report(
    `Adjacency of cells in ${tables} tables, on the ${validation.length} cTDaR pages set aside`,
    [
      [
        '',
        'precision',
        'recall',
        'F1 by place',
        ...IOU_THRESHOLDS.map((least) => `IoU ${least}`),
        'weighted',
        'ms a table',
      ],
      ['labelled boxes', ...scoresOf(labelled)],
      ["layout's boxes", ...scoresOf(detected)],
    ],
  );
}
