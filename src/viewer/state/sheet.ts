import { computed, signal } from '@preact/signals';
import type { PageResult, Region } from '../../analysis/result.js';
import type { Correction } from '../../server/corrections/correction.js';
import { LESSONS } from '../../server/corrections/labels.js';
import { contentOf } from './content.js';
import type { Edit } from './edits.js';

/** An uploaded file. The server has it only while it has corrections. */
export interface Upload {
  id: string;
  file: File;
  password?: string;
}

export interface Picture {
  width: number;
  height: number;
  url: string;
}

/** One page of the open document. */
export class Sheet {
  readonly picture = signal<Picture>();
  readonly pictureError = signal<string>();
  readonly result = signal<PageResult>();
  readonly correction = signal<Correction>();
  /** The corrected regions in reading order, with their text and cells. */
  readonly arranged = signal<{ from: Correction['regions']; regions: Region[] }>();
  /** Of the correction, as the server last had it. */
  revision?: string;

  readonly content = computed(() => contentOf(this.result.value, this.correction.value));
  readonly isReady = computed(() => Boolean(this.picture.value && this.result.value));
  readonly isConfirmed = computed(() => {
    const [correction, content] = [this.correction.value, this.content.value];
    if (!correction || !this.result.value) return false;
    return LESSONS.every((lesson) => correction[lesson] || !content[lesson]);
  });

  /** The page as `analyze` would give it, had the models been right. */
  readonly corrected = computed((): PageResult | undefined => {
    const [result, correction] = [this.result.value, this.correction.value];
    if (!result || result.error !== undefined || !correction) return result;
    const { class: pageClass, words, entities, fields } = this.content.value;
    // Until the server has put the words into corrected regions, the model's still hold the text.
    const read = (correction.regions && this.arranged.value?.regions) ?? result.regions;
    return { ...result, class: pageClass, regions: read, words, entities, fields };
  });

  constructor(
    readonly upload: Upload,
    readonly number: number,
  ) {}

  /** The correction after an edit; none, if no part is left. */
  after(edit: Edit): Correction | undefined {
    const { width, height } = this.picture.value as Picture;
    const { words } = this.content.value;
    const correction = { ...this.correction.value, width, height, words, ...edit };
    return LESSONS.some((lesson) => correction[lesson]) ? correction : undefined;
  }
}
