// The DiT authors' detector files hold weights alone. Their names say what each was trained on.
import { basename } from 'node:path';
import { convertDetector } from '../../models/rcnn/convert.js';
import type { Quarry } from '../../models/rcnn/presets.js';
import { InputError } from '../../system/errors.js';
import type { ModelFiles } from '../../weights/locate.js';
import { readWeights } from '../../weights/model-folder.js';
import type { Detector } from '../../models/rcnn/detector.js';
import { PAPER_SIZING, type Sizing } from './config.js';

interface TrainingSet {
  name: RegExp;
  labels: string[];
  quarry: Quarry;
  binarize?: boolean;
}

const SETS: TrainingSet[] = [
  { name: /publaynet/i, labels: ['text', 'title', 'list', 'table', 'figure'], quarry: 'regions' },
  { name: /archival/i, labels: ['table'], quarry: 'regions', binarize: true },
  { name: /icdar|ctdar|table/i, labels: ['table'], quarry: 'regions' },
  { name: /funsd|td-syn|word/i, labels: ['word'], quarry: 'words' },
];

function setOf(name: string, classes: number): Omit<TrainingSet, 'name'> {
  const fitting = SETS.filter(({ labels }) => labels.length === classes);
  const named = fitting.find((set) => set.name.test(basename(name)));
  if (named) return named;
  if (fitting.length > 1) {
    throw new InputError(
      `${name}: a detector's file does not say which anchors it needs: put "table", "archival" or "word" in its name`,
    );
  }
  return (
    fitting[0] ?? {
      labels: Array.from({ length: classes }, (_, index) => `LABEL_${index}`),
      quarry: 'regions',
    }
  );
}

export async function loadAuthorsDetector({
  name,
  weightsPath,
}: ModelFiles): Promise<{ network: Detector; labels: string[]; preprocessing: Sizing }> {
  const network = convertDetector(
    await readWeights(weightsPath),
    (classes) => setOf(name, classes).quarry,
    name,
  );
  const { labels, binarize = false } = setOf(name, network.classes);
  return { network, labels, preprocessing: { ...PAPER_SIZING, binarize } };
}
