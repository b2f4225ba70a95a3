import { labelFinder } from '../../datasets/classes/labels.js';
import { fieldKindOf, type Spelling } from '../../datasets/entities/fields.js';
import type { TextStart } from '../docformer/start.js';
import type { ExtractorConfig } from './config.js';
import type { ReadDocument } from './documents.js';
import { textOf } from './extraction.js';
import { extractorOn, type ExtractorModel } from './model.js';

/** A field is repeated if more than this share of the documents that have it have several. */
const REPEATED = 0.1;

/** How a document prints its one value of a field. */
function spellingsOf(field: string, { values = {}, pages }: ReadDocument): Spelling[] {
  if (!Object.hasOwn(values, field) || values[field].length !== 1) return [];
  return pages.flatMap(({ entities, words }) =>
    entities
      .filter(({ label }) => label === field)
      .map((entity) => ({ value: values[field][0], text: textOf(entity.words, words) })),
  );
}

function fieldsOf(
  labels: readonly string[],
  documents: readonly ReadDocument[],
): ExtractorConfig['fields'] {
  return labels.flatMap((label) => {
    const lists = documents.flatMap(({ values = {} }) =>
      Object.hasOwn(values, label) ? [values[label]] : [],
    );
    const isRepeated = lists.filter(({ length }) => length > 1).length > REPEATED * lists.length;
    const spellings = documents.flatMap((document) => spellingsOf(label, document));
    return lists.length > 0
      ? { label, kind: fieldKindOf(lists.flat(), spellings), isRepeated }
      : [];
  });
}

/** The starting encoder under a head for `labels`, which keeps all that an earlier head knew of them. */
export function startingExtractor(
  { encoder, config: text, source }: TextStart,
  labels: string[],
  training: readonly ReadDocument[],
  { pointers, seed }: { pointers: boolean; seed: number },
): ExtractorModel {
  const links = training.some(({ pages }) => pages.some((page) => page.links.length > 0));
  const config: ExtractorConfig = {
    ...text,
    task: 'extract',
    labels,
    pointers,
    links,
    fields: fieldsOf(labels, training),
  };
  const network = extractorOn(encoder, config);
  const head = source?.task === 'extract' ? source.head : undefined;
  for (const [name, parameter] of network.head.parameters()) {
    const old = head?.get(name);
    if (!name.startsWith('tagger.') && old?.shape.join() === parameter.dims.join())
      parameter.assign(old.data);
  }
  network.initialize(seed);

  const origins = labels.map(labelFinder(source?.labels ?? []));
  const rows = [
    0,
    ...origins.flatMap((origin) =>
      [1, 2].map((tag) => (origin === undefined ? undefined : 2 * origin + tag)),
    ),
  ];
  for (const [name, { value }] of network.head.tagger.parameters()) {
    const old = origins.some((origin) => origin !== undefined)
      ? head?.get(`tagger.${name}`)
      : undefined;
    const length = value.data.length / rows.length;
    rows.forEach((row, at) => {
      if (old && row !== undefined)
        value.data.set(old.data.subarray(row * length, (row + 1) * length), at * length);
    });
  }
  return { config, network };
}
