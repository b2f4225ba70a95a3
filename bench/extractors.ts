// The built-in extractors, on documents that they were not trained on.
import { join } from 'node:path';
import { listEntities } from '../src/datasets/entities/listing.js';
import { partToScore, splitSets } from '../src/datasets/split.js';
import { readDocuments } from '../src/tasks/extract/documents.js';
import { EntityPredictor } from '../src/tasks/extract/predictor.js';
import { scoreExtractions } from '../src/tasks/extract/scoring.js';
import { WORD_SOURCES } from '../src/tasks/options.js';
import { locateModel } from '../src/weights/locate.js';
import { DATA, report } from './harness.js';

export async function benchExtractors(): Promise<void> {
  const [forms, receipts] = await Promise.all(
    ['funsd', 'sroie'].map((set) => listEntities([join(DATA, set)])),
  );
  const parts = {
    forms: partToScore(forms.documents).samples,
    receipts: splitSets(receipts.documents, 0).validation,
  };
  const rows = [];
  for (const [model, part] of Object.entries(parts)) {
    const predictor = await EntityPredictor.open(await locateModel(model), {});
    for (const source of WORD_SOURCES) {
      const { documents } = await readDocuments(part, source, {});
      const start = performance.now();
      const results = await Promise.all(
        documents.map(
          async (document) => [document, [await predictor.predict(document.pages[0])]] as const,
        ),
      );
      const milliseconds = (performance.now() - start) / documents.length;
      const { f1, pairs, classes } = scoreExtractions(results, predictor.config);
      const byLabel = Object.entries(classes).map(
        ([label, scores]) => `${label} ${scores.f1.toFixed(2)}`,
      );
      rows.push([
        `${model}, ${documents.length} documents, ${source} words`,
        f1.toFixed(3),
        pairs?.f1.toFixed(3) ?? '',
        milliseconds.toFixed(0),
        byLabel.join(', '),
      ]);
    }
    await predictor.close();
  }
  report('Entities and fields', [
    ['', 'F1', 'pairs', 'ms a page, from its words', 'by label'],
    ...rows,
  ]);
}
