import { existsSync, readFileSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { PDFDocument } from 'pdf-lib';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { scratchFolder } from '../scratch.js';
import { SAMPLE_PATH, serve, until } from '../server/serving.js';
import { CHROMIUM, launchBrowser, NO_CHROMIUM } from './browser.js';

const scratch = scratchFolder();
const folder = scratch('corrections');
const TOKEN = 'open-sesame';
const headers = { Authorization: `Bearer ${TOKEN}` };
const complaints = [];
let server, browser, page;

const button = (name, within = page) => within.getByRole('button', { name }).first();
const part = (name) =>
  button(name, page.getByRole('navigation', { name: 'Parts of the page' })).click();
const seen = (words) => page.getByText(words).first().waitFor();
const saved = () => page.getByText('Saved', { exact: true }).waitFor();
const upload = (files) => page.locator('input[type=file]').setInputFiles(files);
const ask = async (path) => (await server.call(path, { headers })).json();

async function correctionOf(number) {
  await saved();
  const [{ id }] = (await ask('/viewer/overview')).documents;
  return (await ask(`/viewer/documents/${id}/pages`)).find((own) => own.number === number)
    ?.correction;
}

async function type(name, value) {
  await page.getByRole('combobox', { name, exact: true }).fill(value);
  await page.keyboard.press('Enter');
}

/** Between two points of the page, in its own unit. */
async function drag(from, to) {
  const { x, y, width } = await page.locator('.overlay').boundingBox();
  const at = ([across, down]) => [x + (across * width) / 612, y + (down * width) / 612];
  await page.mouse.move(...at(from));
  await page.mouse.down();
  await page.mouse.move(...at(to), { steps: 3 });
  await page.mouse.up();
}

async function downloaded(name) {
  await button('Download').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(name, page.locator('.menu')).click(),
  ]);
  return text(await download.createReadStream());
}

const near = (box) => box.map((side) => expect.closeTo(side, -0.6));

beforeAll(async () => {
  if (!CHROMIUM) return;
  [server, browser] = await Promise.all([serve(folder, ['--token', TOKEN]), launchBrowser()]);
  page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
  page.setDefaultTimeout(90_000);
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on(
    'console',
    (line) => /Content Security/.test(line.text()) && complaints.push(line.text()),
  );
  page.on(
    'request',
    (request) => request.url().includes(server.url) || complaints.push(request.url()),
  );
});
beforeEach(({ skip }) => skip(!CHROMIUM, NO_CHROMIUM));
afterAll(() => browser?.close());

test('it asks for the token', async () => {
  await page.goto(server.url);
  for (const [token, answer] of [
    ['wrong', 'not the token'],
    [TOKEN, 'Drop a PDF'],
  ]) {
    await page.getByLabel('Token').fill(token);
    await page.keyboard.press('Enter');
    await seen(answer);
  }
  expect(page.url()).not.toContain(TOKEN);
});

test('a bad file is named with its cause', async () => {
  await upload({ name: 'notes.pdf', mimeType: 'application/pdf', buffer: Buffer.from('notes') });
  expect(await page.getByRole('alert').innerText()).toMatch(
    /notes.pdf could not be opened\s+It is not a PDF/,
  );
});

test("a dropped document's markup stays text", async () => {
  const markup = '<img src=x onerror=alert(1)> <b>bold</b>';
  const pdf = await PDFDocument.create();
  pdf.addPage().drawText(markup, { x: 72, y: 700, size: 12 });
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], '<i>.pdf'));
      return transfer;
    },
    [...(await pdf.save())],
  );
  await page.dispatchEvent('main', 'drop', { dataTransfer });
  expect(await page.locator('.prose').innerText()).toBe(markup);
  expect(await page.locator('.prose img, .prose b, .top i').count()).toBe(0);
});

test('an upload is shown, and not kept', async () => {
  await button('Documents').click();
  await upload(SAMPLE_PATH);
  await button('Page 5, scientific').waitFor();
  await seen('Dear Sir or Madam');
  expect(await page.locator('.box.regions').count()).toBeGreaterThan(3);
  expect(existsSync(folder)).toBe(false);
});

test('a region is drawn, labelled, moved, resized and deleted, with undo and redo', async () => {
  const last = async () => (await correctionOf(1)).regions.at(-1);
  await page.keyboard.press('r');
  await drag([20, 20], [120, 40]);
  await type('Label', 'stamp');
  await drag([50, 30], [60, 35]);
  await drag([130, 45], [150, 55]);
  expect(await last()).toEqual({ label: 'stamp', box: near([30, 25, 150, 55]) });
  for (let press = 0; press < 5; press++) await page.keyboard.press('Shift+ArrowRight');
  expect((await last()).box).toEqual(near([30, 25, 159, 55]));
  await page.keyboard.press('Delete');
  expect((await last()).label).not.toBe('stamp');
  for (const key of ['z', 'z', 'z', 'y']) await page.keyboard.press(`Control+${key}`);
  expect(await last()).toEqual({ label: 'stamp', box: near([30, 25, 150, 55]) });
  expect(await correctionOf(1)).not.toHaveProperty('class');
});

test('the Markdown follows a corrected label', async () => {
  await part('Regions');
  await button('Dear Sir or Madam').click();
  await type('Label', 'title');
  await part('Markdown');
  await page.getByRole('heading', { name: 'Dear Sir or Madam' }).waitFor();
  expect(await downloaded('Markdown')).toMatch(/^#+ Dear Sir or Madam/m);
});

test('an entity, its link and a value are corrected by keyboard', async () => {
  await button('Page 2').click();
  await part('Entities');
  for (const [words, label] of [
    ['INVOICE NO.', 'question'],
    ['20417', 'answer'],
  ]) {
    await page.getByLabel('Add an entity').fill(words);
    await page.keyboard.press('Enter');
    await type('Label', label);
  }
  await page.getByLabel('Its question').selectOption({ label: 'INVOICE NO.' });
  await part('Fields');
  expect(await page.getByLabel('Value of INVOICE NO.').inputValue()).toBe('20417');
  await page.getByLabel('Value of INVOICE NO.').fill('20418');
  expect((await correctionOf(2)).fields).toContainEqual({ key: 'INVOICE NO.', value: '20418' });
  expect(await downloaded('Fields')).toContain('sample.pdf,2,INVOICE NO.,20418');
});

test('it says when there is too little to train on', async () => {
  await button('Training').click();
  expect(await page.getByRole('form', { name: 'Page classes' }).innerText()).toMatch(
    /at least two classes/,
  );
  await button('sample.pdf').click();
});

test('corrections wait out a stopped server, and are there after a reload', async () => {
  await button('Page 1').click();
  await server.stop();
  await type('Class', 'post');
  await seen('Keep this window open');
  server = await serve(folder, ['--token', TOKEN, '--port', new URL(server.url).port]);
  await saved();
  await page.reload();
  await button('Page 1, post, confirmed').waitFor();
  await page.locator('.box[data-label=stamp]').waitFor();
  expect(readFileSync(scratch('corrections', 'classes.csv'), 'utf8')).toMatch(
    /^file,label\n.*-1.png,post\n$/,
  );
});

test('a model is trained on the corrections, used, and given up', async () => {
  await button('Page 5, scientific').waitFor();
  for (const [number, label] of [
    [3, 'post'],
    [2, 'paperwork'],
  ]) {
    await button(`Page ${number}`).click();
    await type('Class', label);
  }
  await button('Confirm page').click();
  await button('Page 2, paperwork, confirmed').waitFor();
  await button('Training').click();
  await button('Train', page.getByRole('form', { name: 'Page classes' })).click();
  await button('Use this model').click();
  await page.getByRole('img', { name: /^Loss over/ }).waitFor();
  await button('Switch back').waitFor();

  const classOfPage = async (number) => {
    const { pages } = await (
      await server.analyze(`only=class&pages=${number}`, undefined, { headers })
    ).json();
    return pages[0].class.label;
  };
  expect(await classOfPage(2)).toBe('paperwork');
  await button('sample.pdf').click();
  await button(/^Page 4, (post|paperwork)$/).waitFor();

  await button('Training').click();
  await button('Switch back').click();
  await until(async () => !(await ask('/viewer/overview')).runs[0].isInUse);
  expect(await classOfPage(2)).toBe('invoice');
});

test('nothing was loaded from elsewhere, refused by the policy or thrown', () => {
  expect(complaints).toEqual([]);
});
