// DiT-B Cascade R-CNN beside detectron2, on one letter page, which both see at 800 by 1035.
import { rmSync } from 'node:fs';
import { openDocument } from '../src/documents/open.js';
import { toSharp } from '../src/documents/raster.js';
import { packagePath } from '../src/system/files.js';
import { ObjectPredictor } from '../src/tasks/detect/predictor.js';
import { UprightPage } from '../src/tasks/upright-page.js';
import { locateModel } from '../src/weights/locate.js';
import { median, report, runCommand, runPython, secondsOf, times, workPath } from './harness.js';

const RUNS = 2;
const [WEIGHTS, PAGE] = [workPath('publaynet_dit-b_cascade.pth'), workPath('letter-page.png')];

interface Timing {
  seconds: number[];
  megabytes: number;
  detections: number;
}

async function withPagewise(precision: 'int8' | 'fp32'): Promise<Timing> {
  const predictor = await ObjectPredictor.open(await locateModel(WEIGHTS), { precision });
  const seconds = [];
  let detections = 0;
  for (let run = 0; run <= RUNS; run++) {
    const detect = async (): Promise<void> => {
      const page = await (await openDocument(PAGE)).page(1);
      detections = (await predictor.predict(new UprightPage(page))).length;
    };
    seconds.push(await secondsOf(detect));
  }
  await predictor.close();
  // A model's first use, which quantises it, takes the most memory.
  const PAGEWISE_CACHE = workPath('cache');
  rmSync(PAGEWISE_CACHE, { recursive: true, force: true });
  const flags = ['--only', 'regions', '--model', WEIGHTS, '--precision', precision];
  return {
    seconds: seconds.slice(1),
    megabytes: runCommand(['analyze', PAGE, ...flags], { PAGEWISE_CACHE }).megabytes,
    detections,
  };
}

export async function benchCascade(): Promise<void> {
  const python = process.env.PAGEWISE_DETECTRON2;
  if (!python)
    return console.log('\nThe part "cascade" needs PAGEWISE_DETECTRON2: see docs/benchmarks.md');
  const sample = await openDocument(packagePath('samples/sample.pdf'));
  await toSharp(await (await sample.page(2)).render({ longSide: 792 })).toFile(PAGE);
  await sample.close();
  const [peer, fused] = ['plain', 'fused'].map((attention) =>
    runPython<Timing>(python, 'time_cascade', [WEIGHTS, PAGE, RUNS, attention]),
  );
  const entrants = {
    'Pagewise, int8': await withPagewise('int8'),
    'Pagewise, fp32': await withPagewise('fp32'),
    detectron2: peer,
    'detectron2, fused attention': fused,
  };
  report('DiT-B Cascade R-CNN, from a file to boxes and masks', [
    ['', 's a page', 'as fast as detectron2', 'peak MB', 'detections'],
    ...Object.entries(entrants).map(([name, { seconds, megabytes, detections }]) => [
      name,
      median(seconds).toFixed(2),
      times(median(peer.seconds) / median(seconds)),
      Math.round(megabytes),
      detections,
    ]),
  ]);
}
