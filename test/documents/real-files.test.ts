import { expect, onTestFinished, test } from 'vitest';
import { openDocument } from '../../src/documents/open.js';
import { describeWithSharedData, sharedPath } from '../shared-data.js';

async function open(name, options = { password: 'test' }) {
  const document = await openDocument(sharedPath('real_world_files', name), options);
  onTestFinished(() => document.close());
  return document;
}

describeWithSharedData('real files', () => {
  test.each([
    ['images/16-bit-grey-alpha.png', 1, 109, 96],
    ['images/2206.01062.tif', 2, 612, 792],
    ['images/baiona_cmyk.jpg', 1, 640, 682],
    ['images/baiona_colormapped.png', 1, 640, 682],
    ['images/CCITT_1.TIF', 1, 1728, 2376],
    ['images/fax2d.tif', 1, 1728, 2252],
    ['images/g3test.tif', 1, 1728, 2296],
    ['images/made_letter_exif6.jpg', 1, 864, 1188],
    ['images/made_multipage_g4.tif', 3, 1728, 2376],
    ['images/multipage.tif', 3, 128, 128],
    ['images/test.bmp', 1, 640, 480],
    ['images/test.webp', 1, 640, 480],
    ['images/test_la.png', 1, 400, 80],
    ['pdf_scanned/c02-22.pdf', 1, 384, 470.88],
    ['pdf_scanned/cardinal.pdf', 4, 792, 612],
    ['pdf_scanned/epson.pdf', 1, 595, 841],
    ['pdf_scanned/jbig2.pdf', 1, 612, 792],
    ['pdf_scanned/lichtenstein.pdf', 1, 384, 384],
  ])('%s has %i pages, the last with ink and no text layer', async (name, count, width, height) => {
    const document = await open(name);
    expect(document.pageCount).toBe(count);
    const page = await document.page(count);
    expect(page).toMatchObject({ width, height });
    expect(await page.textLayer()).toBeUndefined();
    const { data } = await page.render({ longSide: 300 });
    expect(new Set(data).size).toBeGreaterThan(10);
  });

  test.each([
    ['pdf_digital/f1099msc_payer.pdf', 1, 0, 'RECIPIENT’S name John Doe Street address'],
    ['pdf_digital/federal-register-2020-17221.pdf', 15, 0, 'contains notices to the public'],
    ['pdf_digital/issue-1054-example.pdf', 1, 0, 'Bundesministerium des Innern 11014 Berlin'],
    ['pdf_digital/nics-background-checks-2015-11-rotated.pdf', 1, 3, 'State / Territory Permit'],
    ['pdf_digital/normal_4pages.pdf', 4, 0, '0시 기준 현재'],
    ['pdf_digital/password-example.pdf', 4, 0, 'solution for network environments'],
    ['pdf_digital/pr-138-example.pdf', 2, 0, 'Effective as at 9 April 2019'],
    ['pdf_digital/right_to_left_01.pdf', 1, 0, 'تحسين الإنتاجية وحل المشكلات من خلال'],
    ['pdf_digital/right_to_left_01.pdf', 1, 0, 'أيضًا إلى اتخاذ'],
    ['pdf_scanned/graph_ocred.pdf', 1, 0, 'Percentage [note 3]'],
  ])('%s has %i pages of words', async (name, count, turns, phrase) => {
    const document = await open(name);
    expect(document.pageCount).toBe(count);
    const first = await document.page(1);
    expect((await first.textLayer()).map(({ text }) => text).join(' ')).toContain(phrase);
    expect(await first.textTurns()).toBe(turns);
    for (let number = 1; number <= count; number++) {
      const page = await document.page(number);
      const outside = (await page.textLayer()).filter(
        ({ box: [x1, y1, x2, y2] }) =>
          !(0 <= x1 && x2 <= page.width && 0 <= y1 && y2 <= page.height),
      );
      expect(outside).toEqual([]);
    }
  });

  test('a locked PDF says whether the password is missing or wrong', async () => {
    const name = 'pdf_digital/password-example.pdf';
    await expect(open(name, {})).rejects.toThrow(/locked: give its password/);
    await expect(open(name, { password: 'guess' })).rejects.toThrow(/does not open/);
  });
});
