// The entry of an OCR thread. Any error ends the thread, as the core's memory is then suspect.
import { parentPort, workerData } from 'node:worker_threads';
import type { Language } from './languages.js';
import type { Scan } from './prepare.js';
import { startTesseract } from './tesseract.js';
import { readWords } from './words.js';

const recognize = await startTesseract(workerData as Language[]);
parentPort?.on('message', (scan: Scan) => parentPort?.postMessage(readWords(scan, recognize)));
