import { openDocument } from '../documents/open.js';
import type { Raster } from '../documents/page.js';
import { packagePath } from '../system/files.js';

/** The pages of the sample that ships in the package, on which int8 is compared with fp32. */
export async function samplePages(longSide: number): Promise<Raster[]> {
  const document = await openDocument(packagePath('samples/sample.pdf'));
  const pages: Raster[] = [];
  for (let number = 1; number <= document.pageCount; number++) {
    pages.push(await (await document.page(number)).render({ longSide }));
  }
  await document.close();
  return pages;
}
