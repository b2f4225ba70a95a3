import { listEntities } from '../../datasets/entities/listing.js';
import { partToScore, type SplitName } from '../../datasets/split.js';
import { causeOf } from '../../system/errors.js';
import { mapAhead } from '../../system/pipeline.js';
import type { ModelFiles } from '../../weights/locate.js';
import { nothingToScore, PageStore } from '../labelled-pages.js';
import type { EvaluateOptions } from '../options.js';
import { readDocuments, type ReadDocument } from './documents.js';
import type { Extraction } from './extraction.js';
import { EntityPredictor } from './predictor.js';
import { inLabels } from './relabelling.js';
import { scoreExtractions, type ExtractionScores } from './scoring.js';

const DOCUMENTS_AT_ONCE = 4;

export interface ExtractionEvaluation extends ExtractionScores {
  /** The part that was scored, if the data is split. */
  split?: SplitName;
  /** One line for each sample that was left out, with its name and the cause. */
  problems: string[];
}

export async function evaluateExtractor(
  model: ModelFiles,
  data: readonly string[],
  options: EvaluateOptions,
): Promise<ExtractionEvaluation> {
  const listing = await listEntities(data, options);
  const { split, samples } = partToScore(listing.documents);
  const predictor = await EntityPredictor.open(model, options);
  try {
    const listed = inLabels(samples, predictor.config.labels);
    const read = await readDocuments(listed.documents, options.words ?? 'given', options);
    const problems = [...listing.problems, ...listed.problems, ...read.problems];
    const store = new PageStore((page) => page.render(), options);
    const results: [ReadDocument, Extraction[]][] = [];
    const extract = async (document: ReadDocument): Promise<void> => {
      const extractions: Extraction[] = [];
      for (const page of document.pages) {
        const raster = predictor.sees
          ? await store.read({ path: document.path, page: page.page })
          : undefined;
        extractions.push(await predictor.predict({ ...page, raster }));
      }
      results.push([document, extractions]);
    };
    const attempts = mapAhead(read.documents, DOCUMENTS_AT_ONCE, (document) =>
      extract(document).catch((error: unknown) => `${document.path}: ${causeOf(error)}`),
    );
    for await (const problem of attempts) {
      if (problem) problems.push(problem);
      options.onProgress?.({
        title: 'Scoring',
        done: results.length,
        total: read.documents.length,
      });
    }
    if (results.length === 0) throw nothingToScore(data, problems);
    return { ...scoreExtractions(results, predictor.config), split, problems };
  } finally {
    await predictor.close();
  }
}
