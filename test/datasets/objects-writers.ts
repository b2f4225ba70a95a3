import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import sharp from 'sharp';

export function blankImage(width = 200, height = 100) {
  return sharp({ create: { width, height, channels: 3, background: 'white' } });
}

/** A page of 200 x 100 pixels. */
export const PAGE = await blankImage().png().toBuffer();

/** Writes each text, buffer or JSON value at its path under `root`. */
export function writeTree(root, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(path, isRaw ? content : JSON.stringify(content));
  }
  return root;
}

/** `pages` maps a file name to its annotations, or to `{ annotations, ...fields of the image }`. */
export function cocoOf(pages, classes = ['table', 'figure']) {
  const entries = Object.entries(pages).map(([name, page], id) => {
    const { annotations, ...fields } = Array.isArray(page) ? { annotations: page } : page;
    return {
      image: { id, file_name: name, ...fields },
      annotations: annotations.map((fields) => ({ image_id: id, category_id: 1, ...fields })),
    };
  });
  return {
    images: entries.map(({ image }) => image),
    annotations: entries.flatMap(({ annotations }) => annotations),
    categories: classes.map((name, index) => ({ id: index + 1, name })),
  };
}

export function vocOf(name, objects, [width, height] = [200, 100]) {
  const elements = objects.map(
    ([label, x1, y1, x2, y2]) =>
      `<object><name>${label}</name><part><name>part</name></part><bndbox><xmin>${x1}</xmin><ymin>${y1}</ymin><xmax>${x2}</xmax><ymax>${y2}</ymax></bndbox></object>`,
  );
  return `<?xml version="1.0"?>\n<annotation><filename>${name}</filename><size><width>${width}</width><height>${height}</height></size>${elements.join('\n')}</annotation>`;
}

export const funsdOf = (...words) => ({
  form: [{ label: 'other', words: words.map(([text, ...box]) => ({ text, box })) }],
});

/** Each object as `[label, x1, y1, x2, y2]`, rounded. */
export const rowsOf = ({ objects }) =>
  objects.map(({ label, box }) => [
    label,
    ...box.map((value) => Math.round(value * 100) / 100 + 0),
  ]);
