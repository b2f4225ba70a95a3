import { computed, signal } from '@preact/signals';
import type { StreamedPage } from '../../analysis/result.js';
import type { DocumentHead, PictureLine } from '../../server/viewer-answers.js';
import { causeOf } from '../../system/errors.js';
import { requestJson, requestLines, type Call } from './api.js';
import { restore, savedPagesOf } from './saving.js';
import { Sheet, type Upload } from './sheet.js';

function urlOf(base64: string): string {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return URL.createObjectURL(new Blob([bytes], { type: 'image/jpeg' }));
}

/** A document whose pictures and results come in page by page. */
export class OpenDocument {
  readonly sheets: Sheet[];
  /** Why the pictures or the results stopped coming. */
  readonly failure = signal<string>();
  readonly pagesRead = computed(() => this.sheets.filter(({ result }) => result.value).length);
  private analysis?: AbortController;

  private constructor(
    readonly upload: Upload,
    pageCount: number,
    private readonly life: AbortSignal,
  ) {
    this.sheets = Array.from({ length: pageCount }, (_, index) => new Sheet(upload, index + 1));
    life.addEventListener('abort', () => {
      this.analysis?.abort();
      for (const { picture } of this.sheets) URL.revokeObjectURL(picture.value?.url ?? '');
    });
  }

  /** Resolves once the pages are counted. Aborting `life` closes the document. */
  static async open(
    file: File,
    password: string | undefined,
    life: AbortSignal,
  ): Promise<OpenDocument> {
    const lines = requestLines('viewer/pictures', { body: file, password, signal: life });
    const { id, pageCount } = (await lines.next()).value as DocumentHead;
    const upload = { id, file, password };
    const saved = await savedPagesOf(upload);
    life.throwIfAborted();
    const opened = new OpenDocument(upload, pageCount, life);
    for (const page of saved) void restore(opened.sheets[page.number - 1], page);
    void opened.follow(life, lines as AsyncIterable<PictureLine>, ({ number, picture, fault }) => {
      const sheet = opened.sheets[number - 1];
      sheet.picture.value = picture && { ...picture.size, url: urlOf(picture.jpeg) };
      sheet.pictureError.value = fault;
    });
    opened.analyze();
    return opened;
  }

  /** Reads every page with the models that the server has now. */
  analyze(): void {
    this.analysis?.abort();
    const { signal } = (this.analysis = new AbortController());
    for (const { result } of this.sheets) result.value = undefined;
    const lines = requestLines<StreamedPage>('v1/analyze?format=pages', this.call(signal));
    void this.follow(signal, lines, ({ page }) => {
      this.sheets[page.number - 1].result.value = page;
    });
  }

  /** For a page that was not taken for a form. */
  async seekEntities({ number, result }: Sheet): Promise<void> {
    const path = `v1/analyze?only=entities&pages=${number}&format=pages`;
    const { page } = await requestJson<StreamedPage>(path, this.call(this.life));
    if (page.error) throw new Error(page.error);
    const { words, entities, fields } = page;
    result.value &&= { ...result.value, words, entities, fields };
  }

  private call(signal: AbortSignal): Call {
    return { body: this.upload.file, password: this.upload.password, signal };
  }

  private async follow<T>(
    signal: AbortSignal,
    lines: AsyncIterable<T>,
    take: (line: T) => void,
  ): Promise<void> {
    try {
      for await (const line of lines) if (!signal.aborted) take(line);
    } catch (error) {
      if (!signal.aborted) this.failure.value = causeOf(error);
    }
  }
}
