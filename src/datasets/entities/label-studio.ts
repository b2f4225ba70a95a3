// Label Studio's regions as entities: with their transcriptions as words, or else as bare areas.
import type { Word } from '../../documents/page.js';
import { splitLine } from '../../documents/word-files/listing.js';
import type { Box } from '../../geometry/box.js';
import { causeOf, InputError } from '../../system/errors.js';
import { labelStudio as boxes, readTasks, type Task } from '../objects/label-studio.js';
import { badBox } from '../objects/placement.js';
import { linesOf } from '../rows.js';
import type { EntityFormat, StatedDocument } from './format.js';
import { linksOf } from './links.js';
import { contentOf, passageOf } from './passages.js';

/** A transcription's lines share its region's height. */
function wordsOf(text: string, [x1, y1, x2, y2]: Box): Word[] {
  const lines = linesOf(text).filter((line) => line.trim() !== '');
  const at = (line: number): number => y1 + ((y2 - y1) * line) / lines.length;
  return lines.flatMap((line, index) => splitLine(line, [x1, at(index), x2, at(index + 1)]));
}

function labelsOf({
  regions,
  results,
}: Task): Pick<StatedDocument, 'content' | 'areas' | 'areaLinks'> {
  const twin = regions.find(({ id }, index) => id !== undefined && id === regions[index - 1]?.id);
  if (twin) throw badBox(twin.object.box, twin.object.label, 'has several labels');
  const texts = new Map(
    results
      .filter(({ id, type }) => id !== undefined && type === 'textarea')
      .map(({ id, value }) => [id, [value?.text ?? []].flat().join('\n').trim()]),
  );
  const pairs = results
    .filter(({ type }) => type === 'relation')
    .map(({ from_id: from, to_id: to, direction }): [unknown, unknown] =>
      direction === 'left' ? [to, from] : [from, to],
    );
  const links = linksOf(
    pairs,
    regions.map(({ id, object }) => ({ id, label: object.label })),
  );
  // A region that is transcribed and has no label is plain text.
  const passages = regions.map(({ id, object: { label, box } }) => {
    const words = wordsOf(texts.get(id) ?? '', box);
    return label === '' && words.length > 0 ? { words } : passageOf(label, words);
  });
  if (passages.length > 0 && passages.every(({ words }) => words.length > 0)) {
    return { content: contentOf(passages, links) };
  }
  const labelled = [...passages.keys()].filter((index) => passages[index].label !== undefined);
  return {
    areas: labelled.map((index) => regions[index].object),
    areaLinks: links
      .map(([from, to]): [number, number] => [labelled.indexOf(from), labelled.indexOf(to)])
      .filter((link) => !link.includes(-1)),
  };
}

export const labelStudio: EntityFormat = {
  name: boxes.name,
  hasFilePerDocument: false,
  matches: (head) => boxes.matches(head),
  isForEntities: (head) => /"type"\s*:\s*"textarea"/.test(head),

  async read(file, { images }) {
    const documents = (await readTasks(file, images)).map((task): StatedDocument => {
      const { image, size, fullScale, fault } = task;
      try {
        return { file, image, size, fullScale, fault, ...labelsOf(task) };
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        return { file, image, fault: fault ?? causeOf(error) };
      }
    });
    return { documents };
  },
};
