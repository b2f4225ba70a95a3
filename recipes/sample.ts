// Writes samples/sample.pdf: npx tsx recipes/sample.ts. Its companies and figures are made up.
import { writeFile } from 'node:fs/promises';
import { PDFDocument, rgb, StandardFonts, type PDFFont, type PDFPage } from 'pdf-lib';

const [WIDTH, HEIGHT, MARGIN] = [612, 792, 72];
const NOTICE = 'A sample for Pagewise. All companies and figures in it are made up.';

const pdf = await PDFDocument.create({ updateMetadata: false });
const [serif, serifBold, sans, sansBold, typed] = [
  StandardFonts.TimesRoman,
  StandardFonts.TimesRomanBold,
  StandardFonts.Helvetica,
  StandardFonts.HelveticaBold,
  StandardFonts.Courier,
].map((name) => pdf.embedStandardFont(name));

/** A page that is written from the top down. */
class Sheet {
  private readonly page: PDFPage = pdf.addPage([WIDTH, HEIGHT]);
  y = MARGIN;

  put(text: string, x: number, font: PDFFont, size: number): this {
    this.page.drawText(text, { x, y: HEIGHT - this.y, font, size });
    return this;
  }

  down(points: number): this {
    this.y += points;
    return this;
  }

  centre(text: string, font: PDFFont, size: number): this {
    return this.put(text, (WIDTH - font.widthOfTextAtSize(text, size)) / 2, font, size).down(
      1.5 * size,
    );
  }

  /** Wraps each line of `text` at `width`. */
  write(text: string, font: PDFFont, size: number, x = MARGIN, width = WIDTH - MARGIN - x): this {
    for (const paragraph of text.split('\n')) {
      let line = '';
      for (const word of paragraph.split(' ')) {
        if (font.widthOfTextAtSize(line + word, size) > width) {
          this.put(line, x, font, size).down(1.2 * size);
          line = '';
        }
        line += `${word} `;
      }
      this.put(line, x, font, size).down(1.2 * size);
    }
    return this;
  }

  box(x: number, width: number, height: number, grey?: number): this {
    const color = grey === undefined ? undefined : rgb(grey, grey, grey);
    const y = HEIGHT - this.y - height;
    this.page.drawRectangle({
      x,
      y,
      width,
      height,
      color,
      borderWidth: 0.7,
      borderColor: rgb(0, 0, 0),
    });
    return this;
  }

  rule(x = MARGIN, width = WIDTH - MARGIN - x): this {
    return this.box(x, width, 0);
  }

  finish(): void {
    this.y = HEIGHT - 30;
    this.centre(NOTICE, sans, 6);
  }
}

function letter(sheet: Sheet): void {
  sheet
    .centre('TARNFIELD PAPER MILLS', serifBold, 16)
    .centre('14 Weir Lane, Tarnfield', serif, 9)
    .down(40);
  sheet.write('March 3, 2025', serif, 12, 380).down(24);
  sheet
    .write('Purchasing Department\nOxbow Bindery Ltd.\n2 Ferry Road\nLower Oxbow', serif, 12, 90)
    .down(16);
  const body = `Dear Sir or Madam:

Thank you for your order of February 24. The archive paper left our mill this morning and should reach you within the week. Our invoice is enclosed.

The grey board that you asked about is being made again, and we expect to have it in stock by the end of April. We shall send you samples in three weights as soon as they are dry.

Please let us know if anything arrives damaged, and we will replace it at once.`;
  sheet.write(body, serif, 12, 90, 430).down(20);
  sheet.write('Very truly yours,\n\n\n\nCustomer Service\nTarnfield Paper Mills', serif, 12, 330);
  sheet.down(20).write('Enclosure', serif, 12, 90);
}

function invoice(sheet: Sheet): void {
  sheet.put('TARNFIELD PAPER MILLS', 54, sansBold, 15).put('INVOICE', 450, sansBold, 22).down(16);
  sheet.put('14 Weir Lane, Tarnfield', 54, sans, 9).down(24);
  sheet.box(390, 168, 48).down(14).put('SOLD TO', 54, sansBold, 8);
  for (const [buyer, fact] of [
    ['Oxbow Bindery Ltd.', 'INVOICE NO. 20417'],
    ['2 Ferry Road', 'DATE 03/03/25'],
    ['Lower Oxbow', 'TERMS NET 30 DAYS'],
  ]) {
    sheet.put(buyer, 110, typed, 10).put(fact, 398, typed, 10).down(13);
  }
  sheet
    .down(20)
    .put('SHIP TO', 54, sansBold, 8)
    .put('Same address, rear door', 110, typed, 10)
    .down(24);
  const terms = {
    'YOUR ORDER NO.': '5521',
    'DATE SHIPPED': '03/03/25',
    'SHIPPED VIA': 'Our truck',
    'F.O.B.': 'Mill',
  };
  Object.entries(terms).forEach(([key, value], column) => {
    const x = 54 + 126 * column;
    sheet
      .box(x, 126, 32)
      .down(10)
      .put(key, x + 6, sansBold, 7)
      .down(15)
      .put(value, x + 6, typed, 10)
      .down(-25);
  });
  sheet.down(40).box(54, 504, 20, 0.88);
  const edges = [54, 130, 400, 480, 558];
  edges.slice(1).forEach((right, column) => sheet.box(edges[column], right - edges[column], 360));
  const row = (cells: string[], font: PDFFont): void => {
    cells.forEach((cell, column) => sheet.put(cell, edges[column] + 6, font, 10));
    sheet.down(26);
  };
  sheet.down(14);
  row(['QUANTITY', 'DESCRIPTION', 'UNIT PRICE', 'AMOUNT'], sansBold);
  row(['40', 'Archive paper, 90 g, reams', '    12.50', '   500.00'], typed);
  row(['12', 'Endpaper, cream, packs', '    18.00', '   216.00'], typed);
  row(['1', 'Freight', '    45.00', '    45.00'], typed);
  sheet
    .down(242)
    .box(480, 78, 24)
    .down(16)
    .put('TOTAL DUE', 406, sansBold, 10)
    .put('  $761.00', 486, typed, 10);
  sheet
    .down(44)
    .centre('PLEASE REMIT TO THE ADDRESS ABOVE AND QUOTE THE INVOICE NUMBER', sansBold, 8);
}

function memo(sheet: Sheet): void {
  sheet
    .centre('OXBOW BINDERY LTD.', sansBold, 12)
    .centre('INTER-OFFICE MEMORANDUM', sansBold, 12)
    .down(24);
  for (const [key, value] of [
    ['TO:', 'Workshop Staff'],
    ['FROM:', 'Purchasing Department'],
    ['DATE:', 'March 10, 2025'],
    ['SUBJECT:', 'Storing the new archive paper'],
  ]) {
    sheet.put(key, MARGIN, sansBold, 10).put(value, 144, typed, 11).down(22);
  }
  const body = `Forty reams of archive paper arrived on Friday. Keep them wrapped and flat in the dry store for two days before use, or the sheets will curl.

Use up the old stock first, and enter each ream that you open in the book by the door.

cc: Accounts
    Dispatch`;
  sheet.rule().down(30).write(body, typed, 11);
}

function questionnaire(sheet: Sheet): void {
  sheet
    .centre('CUSTOMER QUESTIONNAIRE', sansBold, 13)
    .centre('Please check one box for each question.', sans, 10);
  const questions: [string, string[]][] = [
    ['How often do you order from us?', ['Every month', 'A few times a year', 'Less often']],
    ['Did your last order arrive on time?', ['Yes', 'No', "Don't know"]],
    ['How do you rate the paper?', ['Excellent', 'Good', 'Fair', 'Poor']],
    ['Which weight do you use most?', ['Under 80 g', '80 to 120 g', 'Over 120 g']],
    ['Would you buy from us again?', ['Definitely', 'Probably', 'Probably not']],
  ];
  questions.forEach(([question, answers], index) => {
    sheet
      .down(18)
      .put(`${index + 1}.  ${question}`, MARGIN, sans, 11)
      .down(10);
    for (const answer of answers) {
      sheet.box(330, 9, 9).down(8).put(`${answer} `.padEnd(24, '.'), 170, typed, 10).down(9);
    }
  });
  sheet.down(18).put('6.  What could we do better?', MARGIN, sans, 11);
  for (let line = 0; line < 3; line++) sheet.down(22).rule(90);
}

function article(sheet: Sheet): void {
  sheet.put('Tarnfield Journal of Papermaking, Vol. 12, pp. 41-44', 54, serif, 8).down(40);
  sheet.centre('The Curl of Archive Paper after Changes in Humidity', serifBold, 16);
  sheet.centre('Research Laboratory, Tarnfield Paper Mills', serif, 10).down(12);
  const findings =
    'Sheets from twelve reams were kept at a relative humidity of 50% for a week and then moved to damper or drier air. Their curl was measured at each corner after one, six and forty-eight hours. Light sheets curled most and soonest, and always across the grain. Wrapped reams hardly changed, and sheets that had rested for two days in the workshop lay as flat as those that had never been moved. ';
  sheet.write(`Abstract. ${findings}`, serif, 9, 100, 412).down(14);
  const top = sheet.y;
  for (const heading of ['Introduction', 'Materials and Methods', 'Results']) {
    sheet.write(heading, serifBold, 10, 54).write(findings.repeat(2), serif, 9, 54, 244).down(6);
  }
  sheet.y = top + 110;
  [90, 72, 50, 38, 22].forEach((bar, index) =>
    sheet
      .down(-bar)
      .box(336 + 42 * index, 26, bar, 0.4)
      .down(bar),
  );
  sheet
    .rule(324, 226)
    .down(14)
    .write('Fig. 1. Curl in millimetres, by weight of paper.', serif, 8, 324)
    .down(10);
  for (const heading of ['Discussion', 'Conclusions']) {
    sheet.write(heading, serifBold, 10, 314).write(findings.repeat(2), serif, 9, 314, 244).down(6);
  }
}

for (const draw of [letter, invoice, memo, questionnaire, article]) {
  const sheet = new Sheet();
  draw(sheet);
  sheet.finish();
}
pdf.setTitle(NOTICE);
await writeFile('samples/sample.pdf', await pdf.save());
