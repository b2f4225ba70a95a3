import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PDFDocument, StandardFonts } from 'pdf-lib';
import sharp from 'sharp';
import { DOCFORMER_PRESETS } from '../src/models/docformer/architecture.js';
import { DocFormer } from '../src/models/docformer/encoder.js';
import { TextClassifier } from '../src/models/docformer/networks.js';
import { WORD_FEATURES } from '../src/models/docformer/word-features.js';
import { Random } from '../src/tensor/random.js';
import { weightsOf } from '../src/weights/assign.js';
import { writeModelFolder } from '../src/weights/model-folder.js';

const KEYS = ['Name:', 'Ship to:', 'Order:', 'Paid by:'];
const VALUES = ['oak', 'elm', 'ash', 'fir', 'yew'];
const PROSE = ['thank', 'you', 'dear', 'sir', 'total', 'tax', 'due'];
const PIECES = [...'abcdefghijklmnopqrstuvwxyz0123456789'].flatMap((x) => [x, `##${x}`]);
const VOCABULARY = [
  '[PAD]',
  '[UNK]',
  '[CLS]',
  '[SEP]',
  '[MASK]',
  ':',
  '.',
  'name',
  'ship',
  'to',
  'order',
  'paid',
  'by',
  ...VALUES,
  ...PROSE,
  ...PIECES,
];

/** An untrained DocFormer small enough to learn made-up forms in seconds. */
export async function writeTinyDocFormer(folder, { vision = null } = {}) {
  const architecture = {
    ...DOCFORMER_PRESETS.get('docformer-tiny'),
    vision,
    ...{
      width: 32,
      depth: 1,
      heads: 2,
      mlpWidth: 32,
      vocabulary: VOCABULARY.length,
      wordFeatures: WORD_FEATURES,
    },
  };
  const config = {
    formatVersion: 1,
    task: 'classify',
    architecture,
    labels: ['page'],
    lowerCase: true,
    vocabulary: VOCABULARY.join(' '),
  };
  const network = new TextClassifier(new DocFormer(architecture), 1).initialize(0);
  await writeModelFolder(folder, { config, weights: weightsOf(network) });
  return folder;
}

function wordsAt(text, left, top) {
  return text.split(' ').map((word) => {
    const box = [left, top, left + 7 * word.length, top + 10];
    left = box[2] + 4;
    return { text: word, box };
  });
}

/** A form in FUNSD's shape: rows of a question and its answer, and a line of thanks. */
export function formOf(seed, rows = 4) {
  const random = new Random('form', seed);
  const form = Array.from({ length: rows }, (_, row) => {
    const answer = Array.from({ length: 1 + random.integer(3) }, () => random.pick(VALUES)).join(
      ' ',
    );
    const [top, linking] = [20 + 24 * row + random.integer(5), [[2 * row, 2 * row + 1]]];
    return [
      { id: 2 * row, label: 'question', text: random.pick(KEYS), linking, left: 20, top },
      {
        id: 2 * row + 1,
        label: 'answer',
        text: answer,
        linking,
        left: 100 + random.integer(20),
        top,
      },
    ];
  }).flat();
  form.push({
    id: 2 * rows,
    label: 'other',
    text: 'thank you',
    linking: [],
    left: 60,
    top: 30 + 24 * rows,
  });
  return form.map(({ left, top, ...entry }) => {
    const words = wordsAt(entry.text, left, top);
    return { ...entry, words, box: [left, top, words.at(-1).box[2], top + 10] };
  });
}

/** The pictures are blank: only the words that are given tell anything. */
export async function writeForms(folder, seeds, rows = 4) {
  for (const part of ['images', 'annotations']) mkdirSync(join(folder, part), { recursive: true });
  for (const seed of seeds) {
    const create = { width: 240, height: 60 + 24 * rows, channels: 3, background: 'white' };
    await sharp({ create }).toFile(join(folder, 'images', `${seed}.png`));
    writeFileSync(
      join(folder, 'annotations', `${seed}.json`),
      JSON.stringify({ form: formOf(seed, rows) }),
    );
  }
  return folder;
}

/** A digital PDF. Each page is a list of lines. */
export async function writeLines(path, pages) {
  const pdf = await PDFDocument.create();
  const font = await pdf.embedFont(StandardFonts.Helvetica);
  for (const lines of pages) {
    const page = pdf.addPage([240, 200]);
    lines.forEach((line, row) => page.drawText(line, { x: 20, y: 170 - 18 * row, size: 10, font }));
  }
  mkdirSync(join(path, '..'), { recursive: true });
  writeFileSync(path, await pdf.save());
  return path;
}
