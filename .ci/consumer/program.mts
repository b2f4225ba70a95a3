// A user's program, which is compiled and run against an installed Pagewise.
import { analyze, Analyzer, synth, toMarkdown, type Box, type PageResult } from 'pagewise';

function expect(isTrue: boolean, what: string): void {
  if (!isTrue) throw new Error(`expected ${what}`);
}

const sample = new URL('node_modules/pagewise/samples/sample.pdf', import.meta.url);
const result = await analyze(sample, { pages: '1', signal: AbortSignal.timeout(300_000) });
expect(toMarkdown(result).includes('TARNFIELD'), "the sample's letterhead");

// Drawing a page needs the fonts, and reading it needs OCR's data and the orientation model.
await synth('drawn', { pages: 1, kinds: ['letter'] });
const analyzer = await Analyzer.open({ only: ['words'] });
const pages: PageResult[] = [];
for await (const { page } of analyzer.stream('drawn')) if (page) pages.push(page);
await analyzer.close();
const boxes: Box[] = pages.flatMap(({ words = [] }) => words.map(({ box }) => box));
expect(boxes.length > 20, 'words on the drawn page');

// @ts-expect-error: the types are real, and know that there is no such part.
export const misuse = () => analyze(sample, { only: ['colour'] });
