import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { _electron, chromium } from 'playwright';
import { extractText } from 'unpdf';
import { afterAll, beforeAll, test } from 'vitest';
import { OFFLINE_VERIFIER } from '../../scripts/build/offline-verifier.ts';
import { electronSwitches } from '../../scripts/setup/electron-runtime.ts';
import { openBusyShop } from '../evidence/busy-shop.ts';
import { verifierOn } from './support/verifier.ts';
import { expect, launchOptions } from './support/window.ts';

/** Set this to an installed Chromium or Chrome to use it in place of the one inside Electron. */
const BROWSER = process.env.SALLYPORT_BROWSER;
const problems = [];
let shop, browser, page, verifier, files;

async function openBrowser() {
  if (BROWSER) {
    browser = await chromium.launch({ executablePath: BROWSER });
    return browser.newPage();
  }
  const main = path.join(import.meta.dirname, 'support/plain-browser.js');
  browser = await _electron.launch({
    ...launchOptions(shop.folder),
    args: [...electronSwitches(), main],
  });
  return browser.firstWindow();
}

async function savedBy(name: string) {
  const file = shop.freshPath();
  const download = BROWSER && page.waitForEvent('download');
  if (!BROWSER) {
    await browser.evaluate(({ session }, file) => {
      session.defaultSession.once('will-download', (_, item) => item.setSavePath(file));
    }, file);
  }
  await page.getByRole('button', { name }).click();
  if (download) await (await download).saveAs(file);
  await expect.poll(() => existsSync(file) && readFileSync(file).length).toBeTruthy();
  return readFileSync(file);
}

beforeAll(async () => {
  shop = await openBusyShop();
  await shop.run('keys.rotate');
  const register = await shop.exportRegister(shop.busy, { manifests: true, passages: true });
  const { publicKey, hmacKey } = await shop.run('keys.export', { hmac: true });
  const earlier = await shop.exportLog();
  const log = await shop.exportLog();
  files = {
    register: shop.file('visit/register.json', JSON.stringify(register, null, 2)),
    log: shop.file('visit/log.jsonl', log),
    changed: shop.file('visit/changed.jsonl', log.replace('"verdict":"deny"', '"verdict":"allow"')),
    pem: shop.file('visit/public.pem', publicKey),
    hmac: shop.file('hmac.key', hmacKey),
    earlier: shop.file('earlier.jsonl', earlier),
    later: shop.file('later.jsonl', await shop.exportBundle()),
  };
  // Alone in a folder, so that it can lean on nothing beside it.
  const html = shop.file('laptop/verifier.html', '');
  copyFileSync(path.join('out/renderer', OFFLINE_VERIFIER), html);
  page = await openBrowser();
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('request', (request) => {
    if (!/^blob:|verifier\.html$/.test(request.url())) problems.push(request.url());
  });
  await page.goto(pathToFileURL(html).href);
  verifier = verifierOn(page);
});
afterAll(async () => {
  await browser?.close();
  await shop.close();
  expect(problems).toEqual([]);
});

test('a key that lies in the folder with the evidence is not trusted', async () => {
  await verifier.choose('Choose a folder…', path.dirname(files.log));
  await expect(page.getByRole('heading', { name: '0 of 4 files verified' })).toBeVisible();
  await expect(page.getByRole('row', { name: /public\.pem/ })).toContainText('Not evidence');
});

test('with the key, a folder gets a verdict for each file, and the bad one comes first', async () => {
  await verifier.choose('Public key…', files.pem);
  await expect(page.getByRole('heading', { name: '2 of 4 files verified' })).toBeVisible();
  await expect(verifier.verdict).toContainText(/Not verified\. Event \d+ was changed/);
});

test('a register shows its checks, what was exposed, its timeline and its attachments', async () => {
  await verifier.choose('HMAC key…', files.hmac);
  await verifier.choose('Choose files…', files.register);
  await expect(verifier.verdict).toContainText(/^Verified/);
  await expect(page.getByRole('list', { name: 'Checks' })).toContainText('The HMAC is valid');
  await page.getByRole('tab', { name: 'What was exposed' }).click();
  await expect(page.getByRole('tabpanel')).toContainText('Items.csv, People.csv, Handbook.txt');
  await page.getByRole('tab', { name: 'Timeline' }).click();
  await page
    .getByText(/^Card: /)
    .first()
    .click();
  await expect(page.locator('ins')).toHaveText('Name');
  await page.getByText('The exact text that was released').click();
  await expect(page.locator('pre')).toContainText('lighthouse keeper');
});

test('a folder can be dropped on it', async () => {
  await verifier.drop(path.dirname(files.log));
  await expect(page.getByRole('heading', { name: '2 of 4 files verified' })).toBeVisible();
});

test('it saves a PDF report', async () => {
  const pdf = new Uint8Array(await savedBy('Save a PDF report…'));
  const { text } = await extractText(pdf, { mergePages: true });
  expect(text).toContain('Sallyport register: verified');
});

test('what it witnessed outlasts a reload, and later exports are held to it', async () => {
  await verifier.choose('Choose files…', files.log);
  await page.getByRole('button', { name: 'Witness this log…' }).click();
  await page.getByLabel('Name of the workstation').fill('Harbour office');
  await page.getByRole('button', { name: 'Record in my book' }).click();
  await expect(page.getByRole('table', { name: 'Workstations' })).toContainText('Harbour office');

  await page.reload();
  await verifier.choose('Choose files…', files.later);
  await expect(verifier.verdict).toContainText(
    /^Verified.*Events [1-9]\d* to \d+ are not yet witnessed/,
  );
  await verifier.choose('Choose files…', files.earlier);
  await expect(verifier.verdict).toContainText(/^Not verified.*rolled back/);
  const book = JSON.parse(String(await savedBy('Save a copy…')));
  expect(book.workstations[0].checkpoints[0].note).toContain('— sallyport-auditor/');
});
