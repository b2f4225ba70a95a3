// The XML of ICDAR 2019's competition on table detection and recognition.
import type { LabelFormat } from './format.js';
import { numberOf, outlined, pointsOf } from './outline.js';
import { childrenOf, hasRoot, readRoot } from './xml.js';

const CLASSES = ['table'];

export const ctdar: LabelFormat = {
  name: 'cTDaR XML',
  hasFilePerPage: true,
  // Other programs' XML has a `document` at its root too, but holds other things.
  matches: (head) =>
    hasRoot(head, 'document') &&
    /<table\b[^>]*>\s*<Coords\b|<document\s+filename\s*=[^>]*(\/>|>\s*<\/document)/i.test(head),

  async read(file, images) {
    const root = await readRoot(file, 'document');
    const objects = childrenOf(root, 'table').map((table) => {
      const points = childrenOf(table, 'coords').at(0)?.attribs.points ?? '';
      return outlined(CLASSES[0], [
        pointsOf(
          points
            .trim()
            .split(/[\s,]+/)
            .map(numberOf),
        ),
      ]);
    });
    const image = images.ofPageNamed(file, root.attribs.filename ?? '');
    return { pages: [{ file, image, objects }], classes: CLASSES };
  },
};
