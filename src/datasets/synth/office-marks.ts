// What offices add to paper: signatures, stamps, serial numbers and a fax machine's line.
import { SANS, TYPEWRITERS, type TextStyle } from './fonts.js';
import { between, date, digits, organisation, repeat, telephone } from './prose.js';
import type { Frame, Point, Sheet } from './sheet.js';
import { fitting, setLine, setTurned, tokens, widthOf } from './typeset.js';

/** A scribble along a baseline, which is no word. */
export function signature(sheet: Sheet, x: number, baseline: number, width: number): void {
  const { random } = sheet;
  const loops = between(random, 6, 13);
  const heights = repeat(loops + 1, (loop) =>
    loop === 0 || random.chance(0.25) ? random.uniform(10, 17) : random.uniform(2, 6),
  );
  const points = repeat(loops * 10, (step): Point => {
    const phase = (2 * Math.PI * step) / 10;
    const rise = (heights[Math.floor(step / 10)] * (1 - Math.cos(phase))) / 2;
    return [
      x + (width * step) / (loops * 10) + 3 * Math.sin(phase) + 0.4 * rise,
      baseline - rise + Math.sin(step / 9),
    ];
  });
  sheet.stroke(points, random.uniform(0.6, 1.3), '#114');
}

/** A received stamp, about 100 by 40 points, from its top left corner. */
export function stamp(sheet: Sheet, x: number, y: number): void {
  const { random } = sheet;
  const angle = random.uniform(-0.14, 0.14);
  const at = (across: number, down: number): Point => [
    x + across - down * Math.sin(angle),
    y + down + across * Math.sin(angle),
  ];
  const style: TextStyle = {
    family: random.pick(SANS),
    size: 13,
    colour: '#533',
    bold: true,
    tracking: 0.08,
  };
  const word = tokens(
    random.pick(['RECEIVED', 'APPROVED', 'COPY', 'PAID', 'DRAFT', 'FILED']),
    style,
  );
  setTurned(sheet, word, ...at(50 - widthOf(word) / 2, 17), angle);
  const day = tokens(date(random).toUpperCase(), { ...style, size: 7.5, tracking: 0 });
  setTurned(sheet, day, ...at(50 - widthOf(day) / 2, 31), angle);
  if (random.chance(0.6))
    sheet.stroke([at(0, 0), at(100, 0), at(100, 38), at(0, 38), at(0, 0)], 1.2, style.colour);
}

/** The number that an archive stamps down the right edge, or along the foot. */
export function serialNumber(sheet: Sheet, body: Frame): void {
  const { random, size } = sheet;
  const style: TextStyle = {
    family: random.pick(['tinos', 'arimo', 'cousine', 'old-standard-tt']),
    size: random.uniform(12, 17),
    colour: '#000',
    bold: random.chance(0.6),
    tracking: random.uniform(0, 0.12),
  };
  const number = tokens(digits(random, between(random, 8, 10)), style);
  const right = body.x + body.width;
  if (random.chance(0.25)) setLine(sheet, number, right, body.bottom + 20, 0, 'right');
  else
    setTurned(
      sheet,
      number,
      right + random.uniform(5, 14),
      size.height * random.uniform(0.62, 0.8),
      Math.PI / 2,
    );
}

export function faxLine(sheet: Sheet): void {
  const { random, size } = sheet;
  const style: TextStyle = {
    family: random.pick([...TYPEWRITERS, 'arimo']),
    size: random.uniform(7.5, 10),
    colour: '#000',
    bold: random.chance(0.5),
  };
  const baseline = random.uniform(19, 30);
  const time = `${between(random, 1, 23)}:${between(random, 10, 59)}`;
  const parts = [
    `${date(random)} ${time}`,
    `FAX ${telephone(random)}`,
    organisation(random),
    `P.0${digits(random, 1)}`,
  ];
  parts.forEach((part, index) => {
    setLine(
      sheet,
      fitting(part.toUpperCase(), style, size.width * 0.25),
      size.width * (0.05 + 0.275 * index),
      baseline,
    );
  });
}
