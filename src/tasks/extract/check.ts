import { listEntities } from '../../datasets/entities/listing.js';
import type { Contents } from '../labelled-pages.js';
import type { CommonOptions } from '../options.js';
import { describeMissing, readDocuments } from './documents.js';
import { labelsOf } from './relabelling.js';

export async function checkEntities(
  data: readonly string[],
  options: CommonOptions,
): Promise<Contents> {
  const listing = await listEntities(data, options);
  const { documents, problems } = await readDocuments(listing.documents, 'given', options);
  const labels = documents.flatMap(({ pages, values }) =>
    labelsOf(values ? { values } : { pages }),
  );
  return {
    pages: documents,
    labels,
    problems: [...listing.problems, ...problems, ...documents.flatMap(describeMissing)],
  };
}
