// docformer-base from LayoutLM on FUNSD, and its labels for pages that have none.
import { existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, writeFile } from 'node:fs/promises';
import { basename, join, parse } from 'node:path';
import { bar } from '../../src/cli/terminal.js';
import { formatFunsd } from '../../src/datasets/entities/funsd-writer.js';
import { train } from '../../src/index.js';
import { textPageOf } from '../../src/tasks/docformer/text-page.js';
import { EntityPredictor } from '../../src/tasks/extract/predictor.js';
import { visitPages } from '../../src/tasks/labelled-pages.js';
import { withWordCache } from '../../src/tasks/word-cache.js';
import { locateModel } from '../../src/weights/locate.js';

const OPTIONS = { threads: 1, onProgress: bar.update };
const STAGES = [{ epochs: 4 }, { epochs: 2, learningRate: 4e-5 }];
/** RVL-CDIP's classes whose pages have fields. */
const CLASSES = ['form', 'specification', 'invoice', 'budget', 'questionnaire', 'memo', 'email'];
const FEWEST_WORDS = 20;

/** Gives the folder of its last weights. */
export async function trainTeacher(funsd: string): Promise<string> {
  let from = 'microsoft/layoutlm-base-uncased';
  for (const [index, stage] of STAGES.entries()) {
    const out = `runs/docformer-base-${index + 1}`;
    const next = `runs/docformer-base-${index + 2}`;
    if (!existsSync(next))
      await train('extract', funsd, { ...OPTIONS, ...stage, from, out, resume: true });
    from = join(out, 'last');
  }
  return from;
}

/** Writes a model-labelled data set of the upright, legible scans. A page that is there already is kept. */
export async function labelScans(teacher: string, rvlCdip: string, out: string): Promise<void> {
  const [images, annotations] = ['images', 'annotations'].map((name) => join(out, name));
  await Promise.all([images, annotations].map((folder) => mkdir(folder, { recursive: true })));
  const labelsOf = (path: string): string => join(annotations, `${parse(path).name}.json`);
  const folders = CLASSES.map((name) => join(rvlCdip, name));
  const files = await Promise.all(
    folders.map(async (folder) =>
      (await readdir(folder)).map((name) => ({ path: join(folder, name) })),
    ),
  );
  const predictor = await EntityPredictor.open(await locateModel(teacher), OPTIONS);
  await withWordCache(OPTIONS, (cache) =>
    visitPages(
      files.flat().filter(({ path }) => !existsSync(labelsOf(path))),
      'Labelling',
      async (upright, { path }) => {
        if ((await upright.turns()) !== 0) return;
        const page = textPageOf(await cache.wordsOf(upright, path), upright.page, 0);
        if (page.words.length < FEWEST_WORDS) return;
        const { entities, links } = await predictor.predict({
          ...page,
          raster: await upright.render(),
        });
        await copyFile(path, join(images, basename(path)));
        const pairs = links.map(({ question, answer }) => [question, answer]);
        await writeFile(labelsOf(path), formatFunsd(page.words, entities, pairs));
      },
      OPTIONS,
    ),
  );
  await predictor.close();
}
