import { causeOf, InputError } from '../system/errors.js';
import { formatOf, SIGNATURE_BYTES } from './format.js';
import { checkBytes, LIMITS } from './limits.js';
import type { Document, OpenOptions } from './page.js';
import { fileSource, memorySource, type Source } from './source.js';

/**
 * Opens a PDF or an image, given its path or its bytes. The type comes from the content.
 * Throws an `InputError` that gives the cause alone: the caller knows the file's name.
 */
export async function openDocument(
  source: string | Uint8Array,
  options: OpenOptions = {},
): Promise<Document> {
  let opened: Source | undefined;
  try {
    opened = typeof source === 'string' ? await fileSource(source) : memorySource(source);
    return await openByContent(opened, options);
  } catch (error) {
    await opened?.close();
    throw error instanceof InputError ? error : new InputError(causeOf(error), { cause: error });
  }
}

/** Each reader is loaded on first use: images never pay for PDFium, nor PDFs for libvips. */
async function openByContent(source: Source, options: OpenOptions): Promise<Document> {
  if (source.size === 0) throw new InputError('the file is empty: copy or download it again');
  checkBytes(source.size, LIMITS.fileBytes);
  const head = await source.read(0, SIGNATURE_BYTES);
  const format = formatOf(head);
  switch (format) {
    case 'pdf':
      return (await import('./pdf/document.js')).openPdf(source, options);
    case 'heic':
      throw new InputError(
        'HEIC images are not supported: convert it to JPEG, with "heif-convert in.heic out.jpg" ' +
          'or, on a Mac, "sips -s format jpeg in.heic --out out.jpg"',
      );
    case undefined:
      throw new InputError(await describeUnsupported(head));
    default:
      return (await import('./image/document.js')).openImage(source, format);
  }
}

async function describeUnsupported(head: Buffer): Promise<string> {
  const { fileTypeFromBuffer } = await import('file-type');
  const type = await fileTypeFromBuffer(head).catch(() => undefined);
  return type
    ? `its content is ${type.ext.toUpperCase()}, which is not supported: convert it to PDF or PNG`
    : 'it is not a PDF or an image: give a PDF, PNG, JPEG, TIFF, WebP, BMP, GIF or AVIF file';
}
