// Writes pages of words in each format. A page is { width, height, words }, in whole pixels.

const escape = (text) =>
  text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('"', '&quot;')
    .replaceAll("'", '&#39;');
const sized = ([x1, y1, x2, y2]) => [x1, y1, x2 - x1, y2 - y1];
const corners = ([x1, y1, x2, y2]) => [x1, y1, x2, y1, x2, y2, x1, y2];
const lines = (items, write) => items.flatMap(write).join('\n') + '\n';

export const PAGED_FORMATS = {
  hocr: (pages) =>
    `<html><head><meta charset=utf-8></head><body>\n${lines(pages, ({ width, height, words }) => [
      `<div class='ocr_page' title='image "a.png"; bbox 0 0 ${width} ${height}'>`,
      ...words.map(
        ({ text, box }) =>
          `<span class='ocrx_word' title='bbox ${box.join(' ')}; x_wconf 9'><em>${escape(text)}</em></span>`,
      ),
      '</div>',
    ])}</body></html>`,

  alto: (pages) =>
    `<?xml version="1.0"?>\n<alto><Layout>\n${lines(pages, ({ width, height, words }) => [
      `<Page WIDTH="${width}" HEIGHT="${height}">`,
      ...words.map(({ text, box }) => {
        const [x, y, w, h] = sized(box);
        return `<String HPOS="${x}" VPOS="${y}" WIDTH="${w}" HEIGHT="${h}" CONTENT="${escape(text)}"/>`;
      }),
      '</Page>',
    ])}</Layout></alto>`,

  tsv: (pages) =>
    'level\tpage_num\tleft\ttop\twidth\theight\tconf\ttext\n' +
    lines(pages, ({ width, height, words }, index) => [
      [1, index + 1, 0, 0, width, height, -1, ''].join('\t'),
      ...words.map(({ text, box }) => [5, index + 1, ...sized(box), 91.5, text].join('\t')),
    ]),

  textract: (pages) =>
    JSON.stringify(
      pages.map(({ width, height, words }, index) => ({
        NextToken: index < pages.length - 1 ? 'more' : undefined,
        Blocks: [
          { BlockType: 'PAGE', Page: index + 1 },
          ...words.map(({ text, box }) => {
            const [x, y, w, h] = sized(box);
            const BoundingBox = {
              Left: x / width,
              Top: y / height,
              Width: w / width,
              Height: h / height,
            };
            return { BlockType: 'WORD', Page: index + 1, Text: text, Geometry: { BoundingBox } };
          }),
        ],
      })),
    ),

  azure2: (pages) => {
    const readResults = pages.map(({ width, height, words }, index) => ({
      page: index + 1,
      width,
      height,
      lines: [{ words: words.map(({ text, box }) => ({ text, boundingBox: corners(box) })) }],
    }));
    return JSON.stringify({ analyzeResult: { readResults } }, null, 2);
  },

  azure3: (pages) => {
    const listed = pages.map(({ width, height, words }, index) => ({
      pageNumber: index + 1,
      width,
      height,
      words: words.map(({ text, box }) => ({ content: text, polygon: corners(box) })),
    }));
    return JSON.stringify({ analyzeResult: { pages: listed } });
  },

  pagewise: (pages, source = 'a.png') =>
    JSON.stringify({ source, pages: pages.map((page, index) => ({ number: index + 1, ...page })) }),
};

export const FORMATS = {
  ...PAGED_FORMATS,
  funsd: ([{ words }]) => JSON.stringify({ form: [{ label: 'other', words }] }),
  sroie: ([{ words }]) => lines(words, ({ text, box }) => [...corners(box), text].join(',')),
};
