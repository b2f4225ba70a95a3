// Printed forms, filled in by typewriter or by hand.
import { splitColumns, pickWeighted } from './flow.js';
import { SANS, SERIFS, TYPEWRITERS, type TextStyle } from './fonts.js';
import { masthead } from './margins.js';
import { faxLine, serialNumber, signature, stamp } from './office-marks.js';
import {
  acronym,
  amount,
  between,
  date,
  digits,
  organisation,
  person,
  phrase,
  prose,
  telephone,
} from './prose.js';
import type { Frame, Sheet } from './sheet.js';
import { chooseLook } from './table-look.js';
import { table } from './table.js';
import { fitting, setLine, setRegion, tokens } from './typeset.js';
import { FIELD_NAMES } from './vocabulary.js';

const PARTS = {
  fields: 42,
  aligned: 12,
  choices: 13,
  boxes: 9,
  grid: 9,
  remarks: 11,
  smallPrint: 5,
  section: 9,
  signatures: 4,
};

class Form {
  private readonly printed: TextStyle;
  private readonly typed: TextStyle;
  private readonly written: TextStyle;
  private readonly capitals: boolean;
  private readonly typedCapitals: boolean;
  private readonly underlined: boolean;
  private readonly handwritten: number;
  /** From one line of fields to the next. */
  readonly pitch: number;

  constructor(private readonly sheet: Sheet) {
    const { random, theme } = sheet;
    const colour = '#000';
    this.printed = {
      family: theme.body.family,
      size: random.uniform(7, 11.5),
      colour,
      bold: random.chance(0.45),
      tracking: random.pick([0, 0, 0, 0, 0.06]),
    };
    this.typed = {
      family: random.pick([...TYPEWRITERS, ...TYPEWRITERS, 'arimo', 'tinos']),
      size: random.uniform(8.5, 11.5),
      colour,
      bold: random.chance(0.25),
    };
    this.written = {
      family: 'caveat',
      size: random.uniform(13, 17),
      colour,
      bold: random.chance(0.5),
    };
    this.capitals = random.chance(0.55);
    this.typedCapitals = random.chance(0.25);
    this.underlined = random.chance(0.7);
    this.handwritten = random.pick([0, 0, 0, 0.15, 0.8]);
    this.pitch = random.uniform(this.handwritten > 0 ? 19 : 14, 27);
  }

  private label(x: number, baseline: number, width: number, ending = ':'): number {
    const { random } = this.sheet;
    const name = random.chance(0.65) ? random.pick(FIELD_NAMES) : phrase(random, 1, 4);
    return setLine(
      this.sheet,
      fitting((this.capitals ? name.toUpperCase() : name) + ending, this.printed, width),
      x,
      baseline,
    );
  }

  private answer(x: number, baseline: number, width: number): void {
    const { random } = this.sheet;
    if (width < 25 || random.chance(0.15)) return;
    const text = random.pick([
      person,
      date,
      organisation,
      telephone,
      () => phrase(random, 1, 3),
      () => phrase(random, 2, 8),
      () => `$${amount(random)}.00`,
      () => digits(random, between(random, 1, 5)),
      () => `${acronym(random)}-${digits(random, 3)}`,
      () => random.pick(['N/A', 'None', 'X', 'Yes', 'No', 'See attached']),
    ])(random);
    const style = random.chance(this.handwritten) ? this.written : this.typed;
    const inset = random.uniform(0, Math.min(18, width / 6));
    const line = fitting(this.typedCapitals ? text.toUpperCase() : text, style, width - inset);
    setLine(this.sheet, line, x + inset, baseline + random.uniform(-1.8, 0.8));
  }

  /** "LABEL: answer". With `tab`, the answer starts that far in. */
  private field({ x, y, width }: Frame, tab?: number): void {
    const baseline = y + 11;
    const end = this.label(x, baseline, (tab ?? width * 0.6) - 5) + 4;
    const start = tab ? x + tab : end;
    if (this.underlined) this.sheet.rule(start, baseline + 2, x + width, baseline + 2, 0.7);
    this.answer(start + 1, baseline, x + width - start - 1);
  }

  fields(frame: Frame): number {
    const { sheet } = this;
    for (const column of splitColumns(frame, sheet.random.pick([1, 2, 2, 3]), 14))
      sheet.region('text', () => this.field(column));
    return frame.y + this.pitch;
  }

  aligned(frame: Frame): number {
    const { sheet, pitch } = this;
    const rows = between(sheet.random, 2, 6);
    for (const column of splitColumns(frame, between(sheet.random, 1, 2), 20)) {
      const tab = sheet.random.uniform(75, column.width * 0.45);
      sheet.region('text', () => {
        for (let row = 0; row < rows; row++)
          this.field({ ...column, y: frame.y + row * pitch }, tab);
      });
    }
    return frame.y + rows * pitch + 4;
  }

  choices(frame: Frame): number {
    const { sheet } = this;
    const { random } = sheet;
    const baseline = frame.y + 11;
    const square = random.chance(0.7);
    const [question, ...options] = splitColumns(frame, between(random, 3, 5), 8);
    sheet.region('text', () => {
      this.label(question.x, baseline, question.width);
      for (const { x, width } of options) {
        if (square) sheet.outline([x, baseline - 8, x + 9, baseline + 1], 0.7);
        else sheet.rule(x - 3, baseline + 1.5, x + 12, baseline + 1.5);
        if (random.chance(0.3)) sheet.word('X', x + 1.5, baseline, this.typed);
        this.label(x + 15, baseline, width - 15, '');
      }
    });
    return frame.y + this.pitch;
  }

  /** Ruled boxes, each with its label over its answer. */
  boxes(frame: Frame): number {
    const { sheet } = this;
    const height = this.printed.size + sheet.random.uniform(19, 26);
    const rows = between(sheet.random, 1, 4);
    for (let row = 0; row < rows; row++) {
      const y = frame.y + row * height;
      for (const { x, width } of splitColumns(frame, between(sheet.random, 1, 4), 0)) {
        sheet.outline([x, y, x + width, y + height], 0.8);
        sheet.region('text', () => {
          this.label(x + 3, y + this.printed.size + 1, width - 8, '');
          this.answer(x + 4, y + height - 5, width - 10);
        });
      }
    }
    return frame.y + rows * height + 10;
  }

  grid(frame: Frame): number {
    const { sheet, typed, printed } = this;
    const look = {
      ...chooseLook(sheet),
      body: typed,
      strong: typed,
      head: { ...printed, size: Math.min(printed.size, typed.size) },
    };
    return table(sheet, { ...frame, y: frame.y + 4 }, look, between(sheet.random, 2, 10)) + 12;
  }

  remarks(frame: Frame): number {
    const { sheet } = this;
    const { random } = sheet;
    sheet.region('title', () => this.label(frame.x, frame.y + 11, frame.width));
    const text = prose(random, between(random, 8, 60));
    const style = random.chance(this.handwritten) ? this.written : this.typed;
    const words = tokens(this.typedCapitals ? text.toUpperCase() : text, style);
    const inset = random.pick([0, 20, 60]);
    const room = { ...frame, x: frame.x + inset, width: frame.width - inset, y: frame.y + 18 };
    return setRegion(sheet, 'text', words, room, { leading: random.uniform(1.05, 1.6) }) + 10;
  }

  smallPrint(frame: Frame): number {
    const { random } = this.sheet;
    const style = {
      family: random.pick([...SANS, ...SERIFS]),
      size: random.uniform(6, 8.5),
      colour: '#000',
      italic: random.chance(0.2),
    };
    return (
      setRegion(this.sheet, 'text', tokens(prose(random, between(random, 12, 80)), style), {
        ...frame,
        y: frame.y + 3,
      }) + 8
    );
  }

  section(frame: Frame, size = this.printed.size * 1.1): number {
    const { sheet } = this;
    const { random } = sheet;
    if (random.chance(0.4))
      sheet.rule(
        frame.x,
        frame.y + 2,
        frame.x + frame.width,
        frame.y + 2,
        random.uniform(0.6, 2.5),
      );
    const style = { ...this.printed, size, bold: true, tracking: random.pick([0, 0, 0.05, 0.2]) };
    const align = size > 12 || random.chance(0.4) ? 'centre' : 'left';
    const words = tokens(phrase(random, 1, 4).toUpperCase(), style);
    const end = setRegion(sheet, 'title', words, { ...frame, y: frame.y + 8 }, { align });
    const mark = sheet.marks.at(-1);
    if (mark && align === 'left' && end - frame.y < 2 * size + 8 && random.chance(0.5))
      sheet.rule(frame.x, end - 1, mark.box[2], end - 1);
    return end + 0.7 * size;
  }

  signatures(frame: Frame): number {
    const { sheet } = this;
    const line = frame.y + 24;
    for (const { x, width } of splitColumns(frame, between(sheet.random, 2, 3), 30)) {
      if (sheet.random.chance(0.7))
        signature(sheet, x + 10, line - 1, width * sheet.random.uniform(0.4, 0.7));
      sheet.rule(x, line, x + width, line);
      sheet.region('text', () => this.label(x, line + this.printed.size + 2, width, ''));
    }
    return line + this.printed.size + 12;
  }
}

export function formPage(sheet: Sheet, body: Frame): void {
  const { random } = sheet;
  const form = new Form(sheet);
  if (random.chance(0.35)) faxLine(sheet);
  let y = random.chance(0.45) ? masthead(sheet, body, organisation(random).toUpperCase()) : body.y;
  if (random.chance(0.2)) {
    stamp(sheet, body.x + body.width - 110, y);
    y += 48;
  }
  y = form.section({ ...body, y }, random.uniform(11, 20));
  const bottom = y + (body.bottom - y) * Math.min(1, random.uniform(0.55, 1.4));
  const airiness = random.pick([0, 8, 22]);
  for (let tries = 0; tries < 60 && y + form.pitch < bottom; tries++) {
    const part = pickWeighted(random, PARTS);
    const end = sheet.attempt(bottom, () => form[part]({ ...body, y, bottom }));
    if (end !== undefined) y = end + random.uniform(0, airiness);
  }
  if (random.chance(0.4)) {
    const code = `Form ${digits(random, 4)} (Rev. ${between(random, 1, 12)}/${digits(random, 2)})`;
    setLine(sheet, tokens(code, { ...sheet.theme.small, size: 6.5 }), body.x, body.bottom + 16);
  }
  if (random.chance(0.8)) serialNumber(sheet, body);
}
