import { spawnSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { extractText } from 'unpdf';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openBusyShop } from '../evidence/busy-shop.ts';
import { KB } from '../kernel/shop.ts';
import { cliAs, sallyport } from '../support/cli.ts';
import { ADMIN } from '../support/workspace.ts';

let shop, folder, cli;
const at = (name: string) => path.join(folder, name);
const run = (...args) => sallyport(args, { cwd: folder, env: { SALLYPORT_HOME: '/nonexistent' } });

beforeAll(async () => {
  shop = await openBusyShop();
  await shop.run('source.import', {
    kb: KB,
    path: shop.file('Café "Ж" 🌊.txt', 'High tide at noon.'),
  });
  const agent = await shop.agent(KB, { continues: shop.busy.id });
  await agent.run('document.search', { kb: KB, query: 'tide' });
  await shop.run('keys.rotate');
  shop.file('visit/earlier.jsonl', await shop.exportLog());
  folder = path.dirname(shop.file('visit/log.jsonl', await shop.exportLog()));
  await shop.gateway.close();
  ({ cli } = cliAs(shop.home, ADMIN.name, shop.file('passphrase', ADMIN.passphrase)));
  expect((await cli(['keys', 'export', '--out', folder, '--hmac'])).status).toBe(0);
  const register = ['register', 'export', agent.id, '--out', at('register.json'), '--passages'];
  expect((await cli(register)).status).toBe(0);
});
afterAll(() => shop.close());

test('verify needs no workspace, and exits 0, 1 or 2', async () => {
  const byBoth = await run(
    'verify',
    'register.json',
    '--key',
    'public.pem',
    '--hmac-key',
    'hmac.key',
    '--json',
  );
  expect(byBoth).toMatchObject({ status: 0, json: { verified: true } });
  expect(byBoth.json.checks.slice(-2)).toMatchObject([
    { name: 'key', ok: true },
    { name: 'hmac', ok: true },
  ]);
  expect(statSync(at('hmac.key')).mode & 0o077).toBe(0);

  const noKey = await run('verify', 'register.json');
  expect(noKey.status).toBe(1);
  expect(noKey.stdout).toContain(
    `Not verified. No key was given. It names its own key as ${byBoth.json.fingerprint}`,
  );
  for (const [args, words] of [
    [['public.pem', '--key', 'public.pem'], 'not a Sallyport register'],
    [['missing.json', '--key', 'public.pem'], 'Cannot read missing.json'],
    [['register.json', '--key', 'hmac.key'], 'holds no Ed25519 public key'],
  ]) {
    expect(await run('verify', ...args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(words),
    });
  }
});

test('nothing is exported into the workspace', async () => {
  for (const args of [
    ['register', 'export', shop.busy.id, '--out', path.join(shop.home, 'ledger.db')],
    ['keys', 'export', '--out', shop.home],
  ]) {
    expect(await cli(args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('is in the workspace'),
    });
  }
});

test('a register never takes the place of another file', async () => {
  const before = readFileSync(at('log.jsonl'));
  const exported = await cli(['register', 'export', shop.busy.id, '--out', at('log.jsonl')]);
  expect(exported).toMatchObject({ status: 2, stderr: expect.stringContaining('already exists') });
  expect(readFileSync(at('log.jsonl'))).toEqual(before);
});

test('a folder gets one verdict, a timeline and a PDF report', async () => {
  const pdf = path.join(shop.folder, 'report.pdf');
  const { status, stdout } = await run(
    'verify',
    '.',
    '--key',
    'public.pem',
    '--timeline',
    '--pdf',
    pdf,
  );
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /The agent +Called document\.search: allowed\. Was shown 1 passage from Café "Ж"/,
  );
  expect(stdout).toContain('Verified. 3 of 3 files passed.');
  const { text } = await extractText(new Uint8Array(readFileSync(pdf)), { mergePages: true });
  expect(text).toMatch(
    /log: verified.*Approved and signed card.*register: verified.*Café "<U\+0416>"/s,
  );

  const emptied = path.dirname(shop.file('emptied/register.json', ''));
  shop.file('emptied/log.jsonl', readFileSync(at('log.jsonl')));
  expect((await run('verify', emptied, '--key', 'public.pem')).status).toBe(1);
});

test('witness keeps a book, and leaves it alone when a file fails', async () => {
  const book = ['--book', path.join(shop.folder, 'book.json')];
  const first = await run(
    'witness',
    'log.jsonl',
    ...book,
    '--key',
    'public.pem',
    '--label',
    'Harbour',
  );
  expect(first.stdout).toMatch(/witnessed Harbour.*— sallyport-auditor/s);
  const kept = readFileSync(book[1], 'utf8');
  expect((await run('verify', 'register.json', ...book)).status).toBe(0);
  expect((await run('witness', 'earlier.jsonl', ...book)).status).toBe(1);
  expect(readFileSync(book[1], 'utf8')).toBe(kept);
});

test('the openssl recipe in the docs accepts a register, and no changed one', () => {
  const [, recipe] = /```sh\n(.*?)```/s.exec(readFileSync('docs/formats.md', 'utf8'));
  const follow = () => spawnSync('sh', ['-c', recipe], { cwd: folder, encoding: 'utf8' });
  const text = readFileSync(at('register.json'), 'utf8');
  const { signatures } = JSON.parse(text);
  expect(follow()).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(signatures.ed25519.keyId),
  });
  for (const from of ['High tide', signatures.hmacSha256.value]) {
    writeFileSync(at('register.json'), text.replace(from, 'changed'));
    expect(follow().status).toBe(1);
  }
});
