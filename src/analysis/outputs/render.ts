import type { OpenOptions } from '../../documents/page.js';
import { causeOf, InputError } from '../../system/errors.js';
import type { StreamItem } from '../result.js';
import type { Drawing, Painter } from './pictures.js';
import type { Picture, Writer } from './writer.js';

/** Puts a picture somewhere, and gives the address by which the output refers to it. */
export type Keeper = (drawing: Drawing, picture: Picture) => string | Promise<string>;

export interface RenderOptions extends OpenOptions {
  /** Without one, no picture is drawn. */
  keep?: Keeper;
  /** The document, where `source` is not its path. */
  file?: string | Uint8Array;
  /** Hears of a picture that could not be drawn, and the output goes on without it. */
  onFailure?: (error: InputError) => void;
}

export const embed: Keeper = ({ type, bytes }) =>
  `data:image/${type};base64,${bytes.toString('base64')}`;

/** The text of one output, piece by piece as its pages come. */
export async function* render(
  writer: Writer,
  items: Iterable<StreamItem> | AsyncIterable<StreamItem>,
  options: RenderOptions,
): AsyncGenerator<string> {
  const { keep, file, onFailure } = options;
  let painter: Painter | undefined;
  const draw = async (picture: Picture): Promise<Drawing | undefined> => {
    painter ??= new (await import('./pictures.js')).Painter(options);
    try {
      return await painter.draw(file ?? picture.source, picture);
    } catch (error) {
      const place = [picture.source, `page ${picture.page}`].filter(Boolean).join(': ');
      const failure = new InputError(`${place}: it could not be drawn: ${causeOf(error)}`);
      if (!onFailure) throw failure;
      onFailure(failure);
      return undefined;
    }
  };
  // Held back, so that nothing is written if the stream is refused at its start.
  let text = writer.start ?? '';
  try {
    for await (const item of items) {
      for (const piece of writer.write(item)) {
        if (typeof piece === 'string') text += piece;
        else {
          const drawing = keep && (await draw(piece));
          text += piece.textWith(drawing && (await keep(drawing, piece)));
        }
      }
      if (text) yield text;
      text = '';
    }
    yield text + (writer.end?.() ?? '');
  } finally {
    await painter?.close();
  }
}
