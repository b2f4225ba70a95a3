// Pascal VOC: an XML file for each image.
import { dirname, join } from 'node:path';
import { statedSize } from '../../documents/word-files/listing.js';
import type { Box } from '../../geometry/box.js';
import type { LabelFormat } from './format.js';
import { oncePerFolder, stemOf } from './images.js';
import { numberOf } from './outline.js';
import { readSplitLists } from './split-lists.js';
import { childrenOf, hasRoot, readRoot, textOf } from './xml.js';

const splitsFor = oncePerFolder((folder, images) =>
  readSplitLists(join(folder, '../ImageSets/Main'), images),
);

export const voc: LabelFormat = {
  name: 'Pascal VOC',
  hasFilePerPage: true,
  matches: (head) => hasRoot(head, 'annotation'),

  async read(file, images) {
    const root = await readRoot(file, 'annotation');
    const objects = childrenOf(root, 'object').map((object) => {
      const [bounds] = childrenOf(object, 'bndbox');
      const box = ['xmin', 'ymin', 'xmax', 'ymax'].map((edge) => numberOf(textOf(bounds, edge)));
      return { label: textOf(object, 'name'), box: box as Box };
    });
    const [sides] = childrenOf(root, 'size');
    const size = statedSize(numberOf(textOf(sides, 'width')), numberOf(textOf(sides, 'height')));
    const image = images.ofPageNamed(file, textOf(root, 'filename'));
    const split = (await splitsFor(dirname(file), images)).get(stemOf(file));
    return { pages: [{ file, image, size, objects, split }] };
  },
};
