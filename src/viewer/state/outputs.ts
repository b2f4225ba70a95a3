// Results as the user has corrected them, written by the server's own formats.
import { FORMAT_TRAITS, type OutputFormat } from '../../analysis/outputs/catalogue.js';
import { request } from './api.js';
import type { OpenDocument } from './open-document.js';
import { arrange, flush, isAllSaved } from './saving.js';
import type { Sheet } from './sheet.js';

export function outputOf(
  sheets: readonly Sheet[],
  format: OutputFormat | 'blocks',
  signal?: AbortSignal,
): Promise<Response> {
  const { file, password } = sheets[0].upload;
  const pages = sheets.map(({ corrected }) => corrected.value);
  const result = new Blob([JSON.stringify({ source: file.name, pages })]);
  const body = new Blob(format === 'html' ? [result, file] : [result]);
  const path = `viewer/output?format=${format}&resultBytes=${result.size}`;
  return request(path, { body, password, signal });
}

export async function download(
  { sheets, upload }: OpenDocument,
  format: OutputFormat,
): Promise<void> {
  await flush();
  if (!isAllSaved.value) throw new Error('a download has to wait until the corrections are saved');
  for (const sheet of sheets) await arrange(sheet);
  const link = document.createElement('a');
  link.href = URL.createObjectURL(await (await outputOf(sheets, format)).blob());
  const { extension } = FORMAT_TRAITS[format];
  link.download = `${upload.file.name.replace(/\.\w+$/, '')}${format === 'coco' ? '.coco' : ''}${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
