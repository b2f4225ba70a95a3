import { formatJsonLines, formatSummary } from '../formats.js';
import type { OutputFormat } from './catalogue.js';
import type { Writer, WriterOptions } from './writer.js';

/** It has no text: each page is a picture. */
const boxesWriter: Writer = {
  write: ({ source, page }) =>
    page && page.error === undefined
      ? [
          {
            source,
            page: page.number,
            subject: { kind: 'boxes', result: page },
            textWith: () => '',
          },
        ]
      : [],
};

/** It loads the code of that format alone. */
export async function openWriter(format: OutputFormat, options?: WriterOptions): Promise<Writer> {
  switch (format) {
    case 'json':
      return { write: (item) => [formatJsonLines(item)] };
    case 'summary':
      return { write: (item) => [formatSummary(item)] };
    case 'markdown':
      return (await import('./markdown.js')).markdownWriter(options);
    case 'html':
      return (await import('./html.js')).htmlWriter(options);
    case 'coco':
      return (await import('./coco.js')).cocoWriter(options);
    case 'png':
      return boxesWriter;
    case 'tables':
      return (await import('./csv.js')).tablesWriter();
    case 'fields':
      return (await import('./csv.js')).fieldsWriter();
  }
}
