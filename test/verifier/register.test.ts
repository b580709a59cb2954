import { createHmac, createPublicKey, verify as verifySignature } from 'node:crypto';
import canonicalize from 'canonicalize';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parseFingerprint } from '../../gateway/verifier/trust.ts';
import {
  failureOf,
  openBusyShop,
  SECRET_PASSAGE,
  verify,
  withExports,
} from '../evidence/busy-shop.ts';
import { FAITH, KB, PHONE } from '../kernel/shop.ts';
import { openTestWorkspace } from '../support/workspace.ts';
import { changesTo } from './changes.ts';

let shop, file, text, keys, hmacKey;

beforeAll(async () => {
  shop = await openBusyShop();
  file = await shop.exportRegister(shop.busy);
  text = JSON.stringify(file);
  ({ keys, hmacKey } = await shop.trust());
});
afterAll(() => shop.close());

test('it verifies by HMAC alone, by public key alone, by fingerprint and by both', async () => {
  const onPaper = shop.fingerprint.toUpperCase().replace(/.{4}/g, '$& ');
  const byFingerprint = { keys: [parseFingerprint(onPaper)] };
  for (const trust of [{ hmacKey }, { keys }, byFingerprint, { keys, hmacKey }]) {
    const report = await verify(text, trust);
    expect(failureOf(report)).toBeUndefined();
    expect(report.verified).toBe(true);
  }
  const { checks } = await verify(text, { hmacKey });
  expect(checks.at(-1).detail).toContain('can also forge');
});

test('both signatures are over the RFC 8785 bytes of the register', async () => {
  const bytes = Buffer.from(canonicalize(file.register));
  const { ed25519, hmacSha256 } = file.signatures;
  const { publicKey } = await shop.run('keys.export');
  const signature = Buffer.from(ed25519.value, 'base64');
  expect(verifySignature(null, bytes, createPublicKey(publicKey), signature)).toBe(true);
  expect(createHmac('sha256', hmacKey).update(bytes).digest('base64')).toBe(hmacSha256.value);
});

test('with no key it is not verified, and gives the fingerprint to compare', async () => {
  const report = await verify(text, {});
  expect(report).toMatchObject({ verified: false, fingerprint: shop.fingerprint });
  expect(failureOf(report)).toMatchObject({
    name: 'key',
    detail: expect.stringContaining(shop.fingerprint),
  });
});

test("another workspace's keys do not verify it, even beside one right key", async () => {
  const other = withExports(await openTestWorkspace());
  const wrong = await other.trust();
  await other.close();
  expect(failureOf(await verify(text, { keys: wrong.keys })).name).toBe('key');
  expect(failureOf(await verify(text, { hmacKey: wrong.hmacKey })).name).toBe('hmac');
  expect((await verify(text, { keys, hmacKey: wrong.hmacKey })).verified).toBe(false);
  expect((await verify(text, { keys: wrong.keys, hmacKey })).verified).toBe(false);
});

test('it says what the agent saw and did, and holds no content', async () => {
  expect(file.register.summary).toMatchObject({
    owner: { name: 'admin' },
    kb: KB,
    tainted: true,
    calls: { allow: 5, needs_approval: 2, deny: 1 },
    approvals: 1,
    outcomes: { executed: 3, rejected: 1 },
    releases: { rows: 22, passages: 1 },
    sources: [{ name: 'Items.csv' }, { name: 'People.csv' }, { name: 'Handbook.txt' }],
    masked: [expect.stringContaining('Phone')],
  });
  for (const content of [
    SECRET_PASSAGE,
    PHONE,
    FAITH,
    'Leeds',
    'Item 1',
    'paraffin',
    'Prices stay',
  ]) {
    expect(text).not.toContain(content);
  }
});

test('any one value changed, dropped, swapped, replayed or added is caught by either key', async () => {
  const agent = await shop.agent(KB);
  await agent.run('document.search', { kb: KB, query: 'paraffin' });
  const short = await shop.exportRegister(agent, { passages: true });
  const missed = [];
  let tried = 0;
  for (const [what, copy] of changesTo(short)) {
    for (const trust of [{ keys }, { hmacKey }]) {
      if ((await verify(JSON.stringify(copy), trust)).verified) missed.push(what);
    }
    tried += 1;
  }
  expect(missed).toEqual([]);
  expect(tried).toBeGreaterThan(400);
});

test('a failure names the event that was changed', async () => {
  const copy = structuredClone(file);
  const { event } = copy.register.events.find(({ event }) => event.verdict === 'deny');
  event.verdict = 'allow';
  const failure = failureOf(await verify(JSON.stringify(copy), { keys }));
  expect(failure).toMatchObject({ name: 'events', event: event.seq });
});

test('it survives re-indenting, CRLF, a byte order mark and any chunking', async () => {
  const saved = `\ufeff${JSON.stringify(file, null, '\t').replaceAll('\n', '\r\n')}\r\n`;
  expect((await verify(saved, { keys })).verified).toBe(true);
  const { verifyEvidence } = await import('../../gateway/verifier/verify.ts');
  const bytes = Buffer.from(saved);
  const chunks = Array.from({ length: Math.ceil(bytes.length / 2) }, (_, n) =>
    bytes.subarray(2 * n, 2 * n + 2),
  );
  expect((await verifyEvidence(chunks, { keys })).verified).toBe(true);
});

test('a whole saved action is checked as the register that is its result', async () => {
  const action = await shop.call('register.export', { session: shop.busy.id });
  const report = await verify(JSON.stringify(action), { keys });
  expect(report.verified).toBe(true);
  expect(report).toEqual(await verify(JSON.stringify(action.result), { keys }));
  const changed = JSON.stringify(action).replace('"verdict":"deny"', '"verdict":"allow"');
  expect(failureOf(await verify(changed, { keys })).name).toBe('events');
});

test('a register saved without its signatures is not verified', async () => {
  const failure = failureOf(await verify(JSON.stringify(file.register), { keys }));
  expect(failure.detail).toContain('without its signatures');
});

test('a repeated key is refused, though JSON.parse would read the signed value', async () => {
  const doubled = text.replace('"session":', '"session":"ses_other","session":');
  expect(JSON.parse(doubled)).toEqual(file);
  expect(failureOf(await verify(doubled, { keys })).detail).toContain('appears twice');
});

test.each([
  ['', 'It is empty'],
  ['a,b\n1,2\n', 'does not hold a JSON object'],
  ['{"name": "x"}', 'no "register" in it'],
  ['{"from": "Leeds"}', 'no "register" in it'],
  ['{"name": ', 'not valid JSON'],
  ['{"status":"executed","result":{"path":"log.jsonl"}}', 'the file at its "path"'],
  ['{"error":{"code":"denied"}}', 'a call that failed'],
  [Buffer.from('\ufeff{}', 'utf16le'), 'not UTF-8'],
])('a file that is no register says so: %j', async (content, words) => {
  const refusal = { code: 'unreadable_file', message: expect.stringContaining(words) };
  await expect(verify(content, { keys })).rejects.toMatchObject(refusal);
});

test('chosen cards and passages are attached, and checked against their commitments', async () => {
  const attached = await shop.exportRegister(shop.busy, {
    manifests: [shop.approved.id],
    passages: true,
  });
  const { verified, timeline } = await verify(JSON.stringify(attached), { keys });
  expect(verified).toBe(true);
  expect(timeline.flatMap(({ manifest }) => manifest?.action ?? [])).toEqual([shop.approved.id]);
  expect(timeline.flatMap(({ released }) => released ?? [])).toEqual([
    expect.stringContaining(SECRET_PASSAGE),
  ]);

  for (const [from, to] of [
    ['Tuesdays', 'Fridays'],
    ['"to":"Name"', '"to":"Other"'],
  ]) {
    const report = await verify(JSON.stringify(attached).replace(from, to), { keys });
    expect(failureOf(report)).toMatchObject({
      name: 'events',
      detail: expect.stringContaining('comes with'),
    });
  }
  await expect(shop.exportRegister(shop.busy, { manifests: ['act_x'] })).rejects.toMatchObject({
    code: 'not_found',
  });
});

test('only its owner, an admin or an auditor exports it, and never an agent', async () => {
  const input = { session: shop.busy.id };
  const agent = await shop.agent(KB);
  await expect(agent.call('register.export', { session: agent.id })).rejects.toMatchObject({
    code: 'denied',
  });
  const operator = await shop.addUser('operator', ['operator']);
  await expect(operator.call('register.export', input)).rejects.toMatchObject({ code: 'denied' });
  await expect(operator.call('keys.export', { hmac: true })).rejects.toMatchObject({
    code: 'denied',
  });
  const own = await operator.run('register.export', {
    session: (await shop.agent(KB, {}, operator)).id,
  });
  expect((await verify(JSON.stringify(own), { keys })).verified).toBe(true);
  const auditor = await shop.addUser('auditor', ['auditor']);
  expect((await auditor.run('register.export', input)).register.session).toBe(shop.busy.id);
  await expect(shop.exportRegister({ id: 'ses_none' })).rejects.toMatchObject({
    code: 'not_found',
  });
});

test('every register flags an approver whom the first admin enrolled alone', async () => {
  const strict = withExports(await openTestWorkspace({ preset: 'strict', secondApprover: false }));
  await strict.run('kb.create', { name: KB });
  await strict.addUser('late', ['approver']);
  const register = JSON.stringify(await strict.exportRegister(await strict.agent(KB)));
  for (const exported of [register, await strict.exportLog()]) {
    const report = await verify(exported, await strict.trust());
    expect(report).toMatchObject({
      verified: true,
      notes: [expect.stringContaining('enrolled late alone')],
    });
  }
  await strict.close();
});

test('a session of many batches, among other sessions, gives one whole register', async () => {
  const agents = [await shop.agent(KB), await shop.agent(KB)];
  for (let round = 0; round < 30; round += 1) {
    const reads = Array.from({ length: 20 }, (_, n) => agents[n % 2].run('session.current'));
    await Promise.all(reads);
  }
  const report = await verify(JSON.stringify(await shop.exportRegister(agents[0])), { keys });
  expect(report).toMatchObject({ verified: true, session: { events: 302 } });
});
