import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { gunzipSync } from 'node:zlib';
import { z } from 'zod';
import type { Box } from '../../geometry/box.js';
import type { Language } from './languages.js';
import type { Scan } from './prepare.js';

/** The parts that we use of Tesseract.js's WebAssembly core, which ships no types. */
interface Core {
  FS: { writeFile(path: string, bytes: Uint8Array): void; unlink(path: string): void };
  TessBaseAPI: new () => {
    Init(folder: null, languages: string, engine: number): number;
    SetVariable(name: string, value: string): boolean;
    SetImageFile(exifOrientation: number, radians: number): number;
    Recognize(monitor: null): number;
    GetJSONText(): string;
    Clear(): void;
  };
}
type CoreFactory = (options: object) => Promise<Core>;

/** The build with SIMD, which every supported Node has, and without the legacy engine. */
const BUILD = 'tesseract.js-core/tesseract-core-simd-lstm.js';
const LSTM_ENGINE = 1;
/** Finds columns and blocks, and so gives the words in reading order. */
const AUTOMATIC_LAYOUT = '3';

export type Recognize = (scan: Scan) => Line[];

const boxSchema = z
  .object({ x0: z.number(), y0: z.number(), x1: z.number(), y1: z.number() })
  .transform(({ x0, y0, x1, y1 }): Box => [x0, y0, x1, y1]);
const lineSchema = z.object({
  /** From descenders to ascenders, in pixels. */
  rowAttributes: z.object({ rowHeight: z.number() }),
  /** Confidence runs from 0 to 100. */
  words: z.array(z.object({ text: z.string(), confidence: z.number(), bbox: boxSchema })),
});
const pageSchema = z.object({
  blocks: z.array(z.object({ paragraphs: z.array(z.object({ lines: z.array(lineSchema) })) })),
});

export type Line = z.infer<typeof lineSchema>;

function loadCore(): Promise<Core> {
  const create = createRequire(import.meta.url)(BUILD) as CoreFactory;
  const silent = (): void => {};
  return create({ print: silent, printErr: silent, TesseractProgress: silent });
}

/** Gives a function that reads one scan, and blocks its thread meanwhile. */
export async function startTesseract(languages: Language[]): Promise<Recognize> {
  const core = await loadCore();
  // These files exist only in the core's memory.
  for (const { code, path } of languages) {
    try {
      core.FS.writeFile(`${code}.traineddata`, gunzipSync(readFileSync(path)));
    } catch (error) {
      throw new Error(`${path} is damaged; install its package again`, { cause: error });
    }
  }
  const api = new core.TessBaseAPI();
  const codes = languages.map(({ code }) => code).join('+');
  if (api.Init(null, codes, LSTM_ENGINE) !== 0) {
    throw new Error(`Tesseract cannot load the data for ${codes}; install it again`);
  }
  api.SetVariable('tessedit_pageseg_mode', AUTOMATIC_LAYOUT);

  return ({ width, height, data, dpi }) => {
    // PGM is raw grey behind a line of text, so nothing is encoded or decoded.
    core.FS.writeFile('/input', Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), data]));
    api.SetVariable('user_defined_dpi', String(dpi));
    if (api.SetImageFile(1, 0) !== 0 || api.Recognize(null) !== 0) {
      throw new Error('Tesseract cannot read the picture');
    }
    const { blocks } = pageSchema.parse(JSON.parse(api.GetJSONText()));
    api.Clear();
    core.FS.unlink('/input');
    return blocks.flatMap(({ paragraphs }) => paragraphs.flatMap(({ lines }) => lines));
  };
}
