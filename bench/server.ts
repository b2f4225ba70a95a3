// The server under load from 16 clients, and what HTTP adds to the library's time.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual, promisify } from 'node:util';
import { PDFDocument } from 'pdf-lib';
import type { Part } from '../src/analysis/options.js';
import { Analyzer } from '../src/index.js';
import { packagePath } from '../src/system/files.js';
import { chunks } from '../src/system/pipeline.js';
import { median, report, secondsOf, times, workPath } from './harness.js';

const CLIENTS = 16;
/** With the four that run, this is less than the clients, so some are refused. */
const QUEUE = 8;
const LOADED_PARTS: Part[] = ['class', 'regions', 'words'];

interface Answer {
  status: number;
  body: unknown;
}

interface Case {
  file: Uint8Array;
  right: Answer;
}

async function post(url: string, file: Uint8Array, only: Part[]): Promise<Answer> {
  const response = await fetch(`${url}/v1/analyze?only=${only.join()}`, {
    method: 'POST',
    body: file,
  });
  return { status: response.status, body: await response.json() };
}

/** Each page of the sample as a PDF of its own. */
async function samplePages(): Promise<Uint8Array[]> {
  const sample = await PDFDocument.load(await readFile(packagePath('samples/sample.pdf')));
  const pdfOf = async (index: number): Promise<Uint8Array> => {
    const pdf = await PDFDocument.create();
    pdf.addPage((await pdf.copyPages(sample, [index]))[0]);
    return pdf.save();
  };
  return Promise.all(sample.getPageIndices().map(pdfOf));
}

async function caseOf(analyzer: Analyzer, file: Uint8Array): Promise<Case> {
  const right = await analyzer.analyze(file, { only: LOADED_PARTS }).then(
    (body) => ({ status: 200, body }),
    (error: Error) => ({ status: 422, body: { error: error.message } }),
  );
  return { file, right };
}

/** Of a process and its children. */
async function megabytesOf(pid?: number): Promise<number> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'rss=,pid=,ppid=']);
  const rows = stdout.split('\n').map((row) => row.trim().split(/\s+/).map(Number));
  const own = rows.filter(([, ...ids]) => ids.some((id) => id === pid));
  return Math.round(own.reduce((sum, [kibibytes]) => sum + kibibytes * 1024, 0) / 1e6);
}

async function reportLoad(url: string, cases: Case[], pid?: number): Promise<void> {
  const counts = { right: 0, wrong: 0, refused: 0 };
  const waiting = [...cases];
  const client = async (): Promise<void> => {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      let answer: Answer;
      while ((answer = await post(url, next.file, LOADED_PARTS)).status === 503) {
        counts.refused++;
        await sleep(1000);
      }
      counts[isDeepStrictEqual(answer, next.right) ? 'right' : 'wrong']++;
    }
  };
  const sampled = async (measure: () => Promise<number>, pause: number): Promise<number[]> => {
    const samples = [await measure()];
    while (counts.right + counts.wrong < cases.length)
      samples.push(await sleep(pause).then(measure));
    return samples;
  };
  const askHealth = (): Promise<unknown> => fetch(`${url}/health`).then((answer) => answer.json());
  // The first call loads this process's own HTTP client.
  await askHealth();
  const [seconds, health, memory] = await Promise.all([
    secondsOf(() => Promise.all(Array.from({ length: CLIENTS }, client))),
    sampled(async () => 1000 * (await secondsOf(askHealth)), 100),
    sampled(() => megabytesOf(pid), 500),
  ]);
  const fifths = chunks(memory, Math.ceil(memory.length / 5)).map(median);
  report(`${cases.length} requests from ${CLIENTS} clients, a tenth of them bad files`, [
    ["the library's answer; any other", `${counts.right}; ${counts.wrong}`],
    ['503s, each sent again', counts.refused],
    ['seconds', seconds.toFixed(1)],
    ['/health ms: median; most', `${median(health).toFixed(1)}; ${Math.max(...health).toFixed(1)}`],
    ['MB in each fifth of the time', fifths.map(Math.round).join(', ')],
  ]);
}

/** The two take turns on each file, so that a change in the machine's load meets both. */
async function overheadOf(
  url: string,
  analyzer: Analyzer,
  files: Uint8Array[],
  only: Part[],
): Promise<string[]> {
  let [library, http] = [0, 0];
  for (const file of files) {
    library += await secondsOf(() => analyzer.analyze(file, { only }));
    http += await secondsOf(() => post(url, file, only));
  }
  const each = (seconds: number): string => ((1000 * seconds) / files.length).toFixed(1);
  return [only.join(), each(library), each(http), times(http / library)];
}

export async function benchServer(requests = 1000): Promise<void> {
  const flags = ['--port', '0', '--queue', String(QUEUE), '--corrections', workPath('corrections')];
  const server = spawn(process.execPath, [packagePath('dist/cli/main.js'), 'serve', ...flags], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const greeting = once(server.stdout, 'data');
  const analyzer = await Analyzer.open();
  try {
    const url = /http\S+/.exec(String(await greeting))?.[0] as string;
    const pages = await samplePages();
    const faulty = [pages[0].subarray(0, 500), Buffer.from('no document'), new Uint8Array()];
    const [good, bad] = await Promise.all(
      [pages, faulty].map((files) => Promise.all(files.map((file) => caseOf(analyzer, file)))),
    );
    const cases = Array.from({ length: requests }, (_, at) =>
      at % 10 === 9 ? bad[at % bad.length] : good[at % good.length],
    );
    await reportLoad(url, cases, server.pid);

    const files = Array.from({ length: requests / 20 }, (_, at) => pages[at % pages.length]);
    const rows = [['parts', 'library ms', 'HTTP ms', 'ratio']];
    for (const only of [LOADED_PARTS, ['class'], ['words']] satisfies Part[][])
      rows.push(await overheadOf(url, analyzer, files, only));
    report('A digital page at a time, through the library and through HTTP', rows);
  } finally {
    server.kill();
    await analyzer.close();
  }
}
