// No dictionary covers every language and trade, so a document's own spelling decides.
const WORD = /[\p{L}\p{M}]+(?:[-‐][\p{L}\p{M}]+)*/gu;
const HYPHENATED = /[\p{L}\p{M}][-‐\u00ad]$/u;
const KEEPS_ITS_HYPHEN = /^(self|non|well|cross|quasi|half|ill)$/;
/** As in "pre- and post-war". */
const CONJUNCTION = /^(and|or|und|oder|bzw)$/;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}、。，]/u;
const ADDRESS = /^\(?(https?:|www\.)|@/;
/** Keeps memory flat, however long the document. */
const MOST_WORDS = 200_000;

const wordsIn = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];
const lastToken = (line: string): string => line.slice(line.lastIndexOf(' ') + 1);

/** The two parts of a word that a hyphen may have divided. */
function halvesOf(line: string, next: string): [string, string] | undefined {
  if (!HYPHENATED.test(line.slice(-3)) || !/^\p{L}/u.test(next)) return undefined;
  const [head, tail] = [wordsIn(lastToken(line)).at(-1), wordsIn(next).at(0)];
  return head && tail ? [head, tail] : undefined;
}

/** Learns the words of a document, and joins its lines. */
export class Spelling {
  private readonly words = new Set<string>();
  /** Hyphens at line ends that proved to divide a word, less those that proved to be a compound's. */
  private divisions = 0;

  learn(passages: readonly (readonly string[])[]): void {
    if (this.words.size > MOST_WORDS) this.words.clear();
    const broken: [string, string][] = [];
    for (const lines of passages) {
      lines.forEach((line, at) => {
        const words = wordsIn(line);
        const halves = at > 0 && halvesOf(lines[at - 1], line);
        if (halves) broken.push(halves);
        if (halves) words.shift();
        if (HYPHENATED.test(line.slice(-3))) words.pop();
        for (const word of words) this.words.add(word);
      });
    }
    for (const halves of broken) {
      this.divisions += Number(this.words.has(halves.join('')));
      this.divisions -= Number(this.words.has(halves.join('-')));
    }
  }

  /** `line` as it stands before `next`: with a space after it, as it is, or less its hyphen. */
  before(line: string, next: string): string {
    const halves = halvesOf(line, next);
    const token = lastToken(line);
    if (halves && !ADDRESS.test(token)) {
      if (this.isOneWord(halves, line, next)) return line.slice(0, -1);
      return CONJUNCTION.test(halves[1]) ? `${line} ` : line;
    }
    const runsOn =
      /.[-‐–—/]$/u.test(token.slice(-3)) ||
      (ADDRESS.test(token) && /[._=@]$/.test(token) && /^[a-z\d]/.test(next)) ||
      (UNSPACED.test(line.slice(-1)) && UNSPACED.test(next.charAt(0)));
    return runsOn ? line : `${line} `;
  }

  join(lines: readonly string[]): string {
    return lines
      .map((line, at) => (at + 1 < lines.length ? this.before(line, lines[at + 1]) : line))
      .join('');
  }

  private isOneWord([head, tail]: [string, string], line: string, next: string): boolean {
    if (line.endsWith('\u00ad')) return true;
    if (this.words.has(`${head}-${tail}`)) return false;
    if (this.words.has(head + tail)) return true;
    const [endsInCapital, startsWithCapital] = [/\p{Lu}.$/u.test(line), /^\p{Lu}/u.test(next)];
    if (endsInCapital !== startsWithCapital || head.length === 1) return false;
    if (CONJUNCTION.test(tail) || KEEPS_ITS_HYPHEN.test(head)) return false;
    // Typesetters break a compound at the hyphens that it has.
    if (/[-‐]/.test(head + tail)) return false;
    const areWords = [head, tail].every((half) => half.length > 2 && this.words.has(half));
    const isCompound = areWords || (head.length > 5 && tail.length > 5 && this.words.has(head));
    return !isCompound && this.divisions >= 0;
  }
}
