import type { Ocr } from '../documents/ocr/ocr.js';
import type { CommonOptions } from './options.js';

export async function openOcr({ languages, threads }: CommonOptions): Promise<Ocr> {
  const { MAX_DEFAULT_WORKERS, Ocr } = await import('../documents/ocr/ocr.js');
  return new Ocr({ languages, workers: threads && Math.min(threads, MAX_DEFAULT_WORKERS) });
}
