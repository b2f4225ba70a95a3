import { readSync } from 'node:fs';
import type { Size, Turns } from '../../geometry/box.js';
import { type Matrix, viewMatrix } from '../../geometry/matrix.js';
import { InputError } from '../../system/errors.js';
import { heap, out, outRectangle, pdfium, pointerTo, withString } from './pdfium.js';
import type { PdfOrigin } from './protocol.js';

/** A parsed page. `document`, `form` and `handle` are PDFium's pointers. */
export interface PdfPage {
  document: number;
  form: number;
  handle: number;
  index: number;
  size: Size;
  rotation: Turns;
  /** From the page's own coordinates to the frame that a viewer shows. */
  toFrame: Matrix;
}

/**
 * PDFium keeps every object it has read until the document closes, so we close it after so many
 * bytes: more for a file whose index is large, so that reopening stays a small part of the work.
 */
const REOPEN_AFTER = { bytes: 4e6, timesOpening: 4 };
/** Words and pixels of a page share one parse, even with a few pages in flight. */
const PAGES_KEPT = 3;
const TAIL_BYTES = 1 << 20;
const ERRORS = { password: 4, security: 5 };

/** The open files, by the address of their FPDF_FILEACCESS. */
const readers = new Map<number, (offset: number, target: Uint8Array) => boolean>();
const readBlock = pointerTo((access, offset, pointer, length) => {
  const target = heap.bytes.subarray(pointer, pointer + length);
  return Number(readers.get(access)?.(offset, target) ?? false);
}, 'iiiii');

/** A PDF that is read from its origin piece by piece, in bounded memory. */
export class PdfFile {
  private document = 0;
  private access = 0;
  private formInfo = 0;
  private form = 0;
  private pages: PdfPage[] = [];
  private bytesRead = 0;
  private byteBudget = Infinity;

  constructor(private readonly origin: PdfOrigin) {}

  pageCount(): number {
    const count = pdfium.FPDF_GetPageCount(this.open());
    if (count <= 0) throw new InputError('the PDF has no pages: export it again');
    return count;
  }

  pageSize(index: number): Size {
    if (!pdfium.FPDF_GetPageSizeByIndexF(this.open(), index, out)) throw damagedPage();
    // Sizes are 32-bit floats: 595.28 would otherwise show as 595.280029296875.
    const [width, height] = [0, 1].map((at) => Number(heap.floats[(out >> 2) + at].toFixed(3)));
    if (!(width > 0 && height > 0 && Number.isFinite(width * height))) {
      throw new InputError('the page has no visible area: check its CropBox');
    }
    return { width, height };
  }

  page(index: number): PdfPage {
    const kept = this.pages.find((page) => page.index === index);
    if (kept) return kept;
    if (this.bytesRead > this.byteBudget) this.close();
    this.keepPages(PAGES_KEPT - 1);
    const size = this.pageSize(index);
    if (this.byteBudget === Infinity) {
      this.byteBudget = REOPEN_AFTER.bytes + REOPEN_AFTER.timesOpening * this.bytesRead;
    }
    const handle = pdfium.FPDF_LoadPage(this.document, index);
    if (!handle) throw damagedPage();
    // This draws up the appearance of each field that has only a value.
    pdfium.FORM_OnAfterLoadPage(handle, this.form);
    const rotation = pdfium.FPDFPage_GetRotation(handle) as Turns;
    pdfium.FPDF_GetPageBoundingBox(handle, out);
    const toFrame = viewMatrix(outRectangle(), rotation);
    const page = {
      document: this.document,
      form: this.form,
      handle,
      index,
      size,
      rotation,
      toFrame,
    };
    this.pages.push(page);
    return page;
  }

  /** Frees everything. The next use opens the file again. */
  close(): void {
    this.keepPages(0);
    if (this.form) pdfium.PDFiumExt_ExitFormFillEnvironment(this.form);
    if (this.formInfo) pdfium.PDFiumExt_CloseFormFillInfo(this.formInfo);
    if (this.document) pdfium.FPDF_CloseDocument(this.document);
    readers.delete(this.access);
    pdfium.free(this.access);
    this.document = this.access = this.formInfo = this.form = this.bytesRead = 0;
    this.byteBudget = Infinity;
  }

  private open(): number {
    if (this.document) return this.document;
    const { size, password } = this.origin;
    this.access = pdfium.malloc(12);
    heap.integers.set([size, readBlock, this.access], this.access >> 2);
    readers.set(this.access, (offset, target) => this.read(offset, target));
    const load = (secret: string): number =>
      withString(secret, (pointer) => pdfium.FPDF_LoadCustomDocument(this.access, pointer));
    // One password serves a whole folder, so it must not lock out files that need none.
    this.document = load(password ?? '') || (password ? load('') : 0);
    if (!this.document || this.isCutOff()) {
      const error = openingError(this.document ? 0 : pdfium.FPDF_GetLastError(), password);
      this.close();
      throw error;
    }
    // Even with no form in its catalogue: merging PDFs often keeps the fields and drops the form.
    this.formInfo = pdfium.PDFiumExt_OpenFormFillInfo();
    this.form = pdfium.PDFiumExt_InitFormFillEnvironment(this.document, this.formInfo);
    return this.document;
  }

  /** PDFium rebuilds the index of a file that ends early, then shows what is lost as blank. */
  private isCutOff(): boolean {
    if (pdfium.FPDF_DocumentHasValidCrossReferenceTable(this.document)) return false;
    const tail = Buffer.alloc(Math.min(this.origin.size, TAIL_BYTES));
    this.read(this.origin.size - tail.length, tail);
    const end = Math.max(
      ...['trailer', 'startxref', '%%EOF'].map((word) => tail.lastIndexOf(word)),
    );
    return end <= tail.lastIndexOf(' obj');
  }

  private keepPages(count: number): void {
    for (const { handle } of this.pages.splice(0, Math.max(0, this.pages.length - count))) {
      pdfium.FORM_OnBeforeClosePage(handle, this.form);
      pdfium.FPDF_ClosePage(handle);
    }
  }

  private read(offset: number, target: Uint8Array): boolean {
    const { handle } = this.origin;
    this.bytesRead += target.length;
    if (typeof handle === 'number') {
      return readSync(handle, target, 0, target.length, offset) === target.length;
    }
    target.set(handle.subarray(offset, offset + target.length));
    return offset + target.length <= handle.length;
  }
}

function openingError(code: number, password: string | undefined): InputError {
  if (code === ERRORS.password) {
    return new InputError(
      password
        ? 'the password does not open this PDF: check --password'
        : 'the PDF is locked: give its password with --password',
    );
  }
  return new InputError(
    code === ERRORS.security
      ? 'the PDF is locked by a certificate or DRM: save an unprotected copy'
      : 'the PDF is cut off or damaged: copy or export it again',
  );
}

function damagedPage(): InputError {
  return new InputError('the page is missing or damaged: copy or export the PDF again');
}
