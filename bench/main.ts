// Runs Pagewise and its Python peers on the same files: npm run bench [-- <part>...]
import { availableParallelism, cpus } from 'node:os';
import { benchClassifier, benchFineTuning, benchManyScans, benchOrientation } from './built-in.js';
import { benchCascade } from './cascade.js';
import { benchCells } from './cells.js';
import { benchDetectorStart, benchLayout, benchWordBoxes } from './detectors.js';
import { benchClassifying, benchExport, benchStart, benchTrainingStep } from './dit-base.js';
import { benchDocFormerBase } from './docformer-base.js';
import { benchExtractors } from './extractors.js';
import { benchNewClasses } from './new-classes.js';
import { benchLongPdf, benchMarkdown, benchWords } from './pdf.js';
import { benchLargeCorpus, benchPretrainingSteps } from './pretraining-steps.js';
import {
  benchPretrainedClasses,
  benchPretrainedForms,
  benchPretrainedTables,
  benchTokenizer,
  benchWarmClasses,
  benchWarmForms,
} from './pretraining.js';
import { benchServer } from './server.js';

const PARTS: Record<string, () => void | Promise<void>> = {
  'dit-base': benchClassifying,
  start: benchStart,
  export: benchExport,
  'training-step': benchTrainingStep,
  classifier: benchClassifier,
  orientation: benchOrientation,
  'fine-tuning': benchFineTuning,
  'many-scans': benchManyScans,
  words: benchWords,
  'long-pdf': benchLongPdf,
  cascade: benchCascade,
  layout: benchLayout,
  'word-boxes': benchWordBoxes,
  'detector-start': benchDetectorStart,
  'new-classes': benchNewClasses,
  extractors: benchExtractors,
  'docformer-base': benchDocFormerBase,
  cells: benchCells,
  server: benchServer,
  markdown: benchMarkdown,
  tokenizer: benchTokenizer,
  'large-corpus': benchLargeCorpus,
  'pretraining-steps': benchPretrainingSteps,
  'pretrained-classes': benchPretrainedClasses,
  'pretrained-tables': benchPretrainedTables,
  'pretrained-forms': benchPretrainedForms,
  'warm-classes': benchWarmClasses,
  'warm-forms': benchWarmForms,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
if (!names.every((name) => name in PARTS))
  throw new Error(`The parts are ${Object.keys(PARTS).join(', ')}`);
console.log(`${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}`);
for (const name of names) await PARTS[name]();
