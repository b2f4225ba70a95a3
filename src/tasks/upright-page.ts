import type { Page, Raster } from '../documents/page.js';
import type { Turns } from '../geometry/box.js';

/** The length of a page's longer side at which the orientation network reads it. */
export const READING_SIDE = 1000;

/** A page with the way up that it should be read. Each part is worked out once, when asked for. */
export class UprightPage {
  private preview?: Promise<Raster>;
  private found?: Promise<Turns>;

  constructor(
    readonly page: Page,
    knownTurns?: Turns,
  ) {
    if (knownTurns !== undefined) this.found = Promise.resolve(knownTurns);
  }

  /** The clockwise turns that make the page upright. */
  turns(): Promise<Turns> {
    return (this.found ??= this.page.textTurns().then((turns) => turns ?? this.turnsOfPreview()));
  }

  /** The upright page. `exact` gives an image's own pixels, however many. */
  async render(longSide = READING_SIDE, exact = false): Promise<Raster> {
    const { page } = this;
    const isShrunk = page.unit === 'px' && Math.max(page.width, page.height) > READING_SIDE;
    const isPreview = longSide === READING_SIDE && !(exact && isShrunk);
    const [turns, preview] = await Promise.all([this.turns(), isPreview && this.asShown()]);
    return turns === 0 && preview ? preview : page.render({ longSide, exact, turns });
  }

  /** Digital pages never come here, and so never load the network. */
  private async turnsOfPreview(): Promise<Turns> {
    const [{ turnsOfPixels }, preview] = await Promise.all([
      import('./orientation.js'),
      this.asShown(),
    ]);
    return turnsOfPixels(preview);
  }

  private asShown(): Promise<Raster> {
    return (this.preview ??= this.page.render({ longSide: READING_SIDE }));
  }
}
