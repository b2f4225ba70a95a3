import { z } from 'zod';
import { statedSize } from '../../documents/word-files/listing.js';
import { parseWith, readJson } from '../../system/files.js';
import type { LabelFormat, StatedPage } from './format.js';
import type { LabelledObject } from './labels.js';
import { boxOfExtent, numberOf, outlined, pointsOf } from './outline.js';

const id = z.union([z.number(), z.string()]).transform(String);
/** Some converters write their numbers as text. */
const coordinate = z.union([z.number(), z.string().transform(numberOf)]);
const side = z.coerce.number().optional();

const fileSchema = z.object({
  images: z.array(
    z.object({
      id,
      file_name: z.string(),
      width: side,
      height: side,
      page: z.int().positive().nullish(),
    }),
  ),
  // The rest of an annotation is checked on its own, so that a bad one costs only its page.
  annotations: z.array(z.looseObject({ image_id: id })),
  categories: z.array(z.object({ id, name: z.string().trim() })),
});

const annotationSchema = z.object({
  category_id: id,
  bbox: z.union([z.array(coordinate).length(4), z.tuple([])]).nullish(),
  // Anything else is a run-length mask, for which the box stands in.
  segmentation: z.array(z.array(coordinate)).catch([]),
  iscrowd: z.union([coordinate, z.boolean()]).nullish(),
});

/** The object, or why there is none. */
function objectOf(value: unknown, names: ReadonlyMap<string, string>): LabelledObject | string {
  const parsed = annotationSchema.safeParse(value);
  if (!parsed.success) {
    const isBox = parsed.error.issues[0].path[0] === 'bbox';
    return isBox
      ? 'has a bbox that is not four numbers'
      : `has no valid ${String(parsed.error.issues[0].path[0])}`;
  }
  const { category_id: category, bbox, segmentation, iscrowd } = parsed.data;
  const label = names.get(category);
  if (label === undefined) return `has the category_id ${category}, which is not in "categories"`;
  const polygons = segmentation.filter((part) => part.length >= 6).map(pointsOf);
  const isCrowd = Boolean(iscrowd);
  if (bbox?.length) return { label, box: boxOfExtent(bbox), polygons, isCrowd };
  return polygons.length > 0 ? { ...outlined(label, polygons), isCrowd } : 'has no bbox';
}

export const coco: LabelFormat = {
  name: 'COCO',
  hasFilePerPage: false,
  matches: (head) =>
    /^\s*\{/.test(head) &&
    /"(images|annotations|categories)"\s*:\s*\[/.test(head) &&
    /"(file_name|category_id|supercategory|categories)"\s*:/.test(head),

  async read(file, images) {
    const data = parseWith(fileSchema, await readJson(file), file);
    const names = new Map(data.categories.map(({ id, name }) => [id, name]));
    const byId = new Map<string, StatedPage>();
    const pages = data.images.map(({ id, file_name: name, width, height, page }) => {
      const stated: StatedPage = {
        file,
        image: images.named(file, name),
        page: page ?? undefined,
        size: statedSize(width, height),
        objects: [],
      };
      const twin = byId.get(id);
      if (twin) twin.fault = stated.fault = `another image has its id, ${id}: give each its own`;
      byId.set(id, stated);
      return stated;
    });

    const strays = new Set<string>();
    for (const [index, annotation] of data.annotations.entries()) {
      const page = byId.get(annotation.image_id);
      const object = objectOf(annotation, names);
      if (!page) strays.add(annotation.image_id);
      else if (typeof object !== 'string') page.objects.push(object);
      else page.fault ??= `annotations[${index}] ${object}: mend or remove it`;
    }
    const problems = [...strays].map(
      (id) => `${file}: the image_id ${id} is not in "images": add it, or remove its annotations`,
    );
    return { pages, classes: [...names.values()], problems };
  },
};
