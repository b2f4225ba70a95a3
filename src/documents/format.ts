export type Format = 'pdf' | 'png' | 'jpeg' | 'tiff' | 'webp' | 'bmp' | 'gif' | 'avif' | 'heic';

/** How many of a file's first bytes tell its format. */
export const SIGNATURE_BYTES = 1032;

const startsWith =
  (...prefixes: string[]) =>
  (head: string): boolean =>
    prefixes.some((prefix) => head.startsWith(prefix));

const SIGNATURES: [Format, (head: string) => boolean][] = [
  ['png', startsWith('\x89PNG\r\n\x1a\n')],
  ['jpeg', startsWith('\xff\xd8\xff')],
  ['tiff', startsWith('II*\0', 'MM\0*', 'II+\0', 'MM\0+')],
  ['gif', startsWith('GIF87a', 'GIF89a')],
  ['webp', (head) => /^RIFF.{4}WEBP/s.test(head)],
  ['bmp', (head) => /^BM.{13}\0\0\0/s.test(head)],
  ['avif', (head) => /^.{4}ftyp(avi[fs]|mif1.{4,20}avif)/s.test(head)],
  ['heic', (head) => /^.{4}ftyp(hei[cxms]|hev[cx]|m[is]f1)/s.test(head)],
  // Viewers accept a kilobyte of anything before a PDF's header. A ZIP may hold one there too.
  ['pdf', (head) => /^%PDF-|%PDF-\d\.\d/.test(head) && !head.startsWith('PK\x03\x04')],
];

/** The format of a file that starts with these bytes, if it is a document's. */
export function formatOf(bytes: Buffer): Format | undefined {
  const head = bytes.toString('latin1', 0, SIGNATURE_BYTES);
  return SIGNATURES.find(([, matches]) => matches(head))?.[0];
}
