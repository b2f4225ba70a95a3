// Label Studio's JSON export: a list of tasks, with coordinates in percent of the image's sides.
import { unescape } from 'node:querystring';
import { z } from 'zod';
import { DOCUMENT_EXTENSION } from '../../documents/walk.js';
import { statedSize } from '../../documents/word-files/listing.js';
import type { Size } from '../../geometry/box.js';
import { cornersOf, type Point } from '../../geometry/polygon.js';
import { parseWith, readJson } from '../../system/files.js';
import type { LabelFormat, StatedPage } from './format.js';
import type { FoundImage, ImageFinder } from './images.js';
import type { LabelledObject } from './labels.js';
import { boxOfExtent, outlined } from './outline.js';

const PERCENT = { width: 100, height: 100 };
/** Label Studio puts a random prefix before the name of an uploaded file. */
const UPLOAD_PREFIX = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}-|^[\da-f]{8}-/;
const UNREAD_SHAPE = /^(brush|ellipse|bitmask)/;

const names = z.array(z.string().trim()).optional();
const coordinate = z.number().catch(NaN);
const resultSchema = z.object({
  id: z.unknown().optional(),
  type: z.string().default(''),
  original_width: z.number().optional(),
  original_height: z.number().optional(),
  item_index: z.number().optional(),
  from_id: z.unknown().optional(),
  to_id: z.unknown().optional(),
  direction: z.string().nullish(),
  value: z
    .object({
      x: coordinate,
      y: coordinate,
      width: coordinate,
      height: coordinate,
      rotation: z.number().default(0),
      points: z.array(z.tuple([coordinate, coordinate])).optional(),
      rectanglelabels: names,
      polygonlabels: names,
      labels: names,
      text: z
        .union([z.string(), z.array(z.string())])
        .optional()
        .catch(undefined),
    })
    .optional(),
});
const annotationSchema = z.object({
  result: z.array(resultSchema).default([]),
  was_cancelled: z.boolean().nullish(),
  ground_truth: z.boolean().nullish(),
  updated_at: z.string().nullish(),
});
const tasksSchema = z.array(
  z.object({
    data: z.record(z.string(), z.unknown()),
    annotations: z.array(annotationSchema).default([]),
  }),
);

export type Result = z.infer<typeof resultSchema>;
type Annotation = z.infer<typeof annotationSchema>;

/** The one that is marked as ground truth, or else the latest. */
function chosenOf(annotations: readonly Annotation[]): Annotation | undefined {
  const rank = ({ ground_truth: isTruth, updated_at: time }: Annotation): string =>
    `${isTruth ? 1 : 0}${time ?? ''}`;
  return annotations
    .filter((annotation) => !annotation.was_cancelled)
    .sort((a, b) => rank(a).localeCompare(rank(b), 'en'))
    .at(-1);
}

/** `/data/upload/1/0a1b2c3d-scan.png`, `/data/local-files/?d=scans/scan.png`, or any address. */
function pathOf(address: string): string {
  return unescape(/[?&]d=([^&]*)/.exec(address)?.[1] ?? address.split('?')[0]);
}

function imageOf(data: Record<string, unknown>, file: string, images: ImageFinder): FoundImage {
  const fields = [data.image, ...Object.values(data)].flat();
  const paths = fields.filter((field) => typeof field === 'string').map(pathOf);
  const path = paths.find((path) => DOCUMENT_EXTENSION.test(path)) ?? paths.at(0);
  if (path === undefined) return { path: 'a task', fault: 'its "data" names no image' };
  const uploaded = path.slice(path.lastIndexOf('/') + 1).replace(UPLOAD_PREFIX, '');
  // An upload has underscores for the spaces in its name.
  return images.named(file, path, [uploaded, uploaded.replaceAll('_', ' ')]);
}

function objectOf(value: NonNullable<Result['value']>, label: string, size: Size): LabelledObject {
  const inPixels = ([x, y]: Point): Point => [(x * size.width) / 100, (y * size.height) / 100];
  if (value.points) return outlined(label, [value.points.map(inPixels)]);
  const [left, top] = inPixels([value.x, value.y]);
  const [width, height] = inPixels([value.width, value.height]);
  if (value.rotation % 360 === 0) return { label, box: boxOfExtent([left, top, width, height]) };
  // A rectangle turns clockwise about its first corner.
  const angle = (value.rotation * Math.PI) / 180;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const turn = ([x, y]: Point): Point => [left + x * cos - y * sin, top + x * sin + y * cos];
  return outlined(label, [cornersOf([0, 0, width, height]).map(turn)]);
}

/** A shape with one of its labels, or with `''`. */
export interface Region {
  id: unknown;
  object: LabelledObject;
}

export interface Task extends Omit<StatedPage, 'objects'> {
  regions: Region[];
  results: Result[];
}

function contentOf(results: readonly Result[]): Omit<Task, 'file' | 'image' | 'results'> {
  const unread = results.find(({ type }) => UNREAD_SHAPE.test(type));
  if (unread)
    return { regions: [], fault: `"${unread.type}" is not read: draw rectangles or polygons` };
  if (results.some((result) => result.item_index)) {
    return { regions: [], fault: 'its task has several images: make a task of each' };
  }
  const size = results
    .map((result) => statedSize(result.original_width, result.original_height))
    .find(Boolean);
  // With a control of its own for labels, a shape and its label are two results with one id.
  const apart = new Map(
    results.flatMap(({ id, value }) => (value?.labels ? [[id, value.labels]] : [])),
  );
  const regions = results.flatMap(({ id, type, value }) => {
    if (!value || !/^(rectangle|polygon)(labels)?$/.test(type)) return [];
    const labels = value.rectanglelabels ?? value.polygonlabels ?? apart.get(id) ?? [];
    return (labels.length > 0 ? labels : ['']).map((label) => ({
      id,
      object: objectOf(value, label, size ?? PERCENT),
    }));
  });
  return size ? { regions, size } : { regions, fullScale: PERCENT.width };
}

export async function readTasks(file: string, images: ImageFinder): Promise<Task[]> {
  const tasks = parseWith(tasksSchema, await readJson(file), file);
  return tasks.flatMap(({ data, annotations }) => {
    // A task that nobody has finished is not a page with no objects.
    const results = chosenOf(annotations)?.result;
    return results
      ? [{ file, image: imageOf(data, file, images), results, ...contentOf(results) }]
      : [];
  });
}

export const labelStudio: LabelFormat = {
  name: 'Label Studio JSON',
  hasFilePerPage: false,
  matches: (head) =>
    /^\s*\[\s*\{/.test(head) &&
    /"annotations"\s*:\s*\[/.test(head) &&
    /"(result|data)"\s*:/.test(head),

  async read(file, images) {
    const tasks = await readTasks(file, images);
    const pages = tasks.map(({ image, size, fullScale, fault, regions }) => {
      const objects = regions.map(({ object }) => object);
      return { file, image, size, fullScale, fault, objects };
    });
    return { pages };
  },
};
