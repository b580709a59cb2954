import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { emptyFrontier, grow, hashLeaf, rootOf } from '../../gateway/formats/merkle.ts';
import { failureOf, openBusyShop, verify } from '../evidence/busy-shop.ts';
import { KB } from '../kernel/shop.ts';
import { movableClock } from '../support/workspace.ts';
import { changesTo } from './changes.ts';

const HOUR_MS = 3_600_000;
const clock = movableClock();
const parse = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
const join = (lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join('');
let shop, keys, log, bundle;

beforeAll(async () => {
  shop = await openBusyShop({ preset: 'strict', clock });
  ({ keys } = await shop.trust());
  log = await shop.exportLog();
  bundle = await shop.exportBundle({ manifests: true });
});
afterAll(() => shop.close());

test('a log verifies with every check, and flags the enrolment at set-up', async () => {
  const report = await verify(log, { keys });
  expect(failureOf(report)).toBeUndefined();
  expect(report).toMatchObject({ verified: true, kind: 'log', unwitnessed: { from: 0 } });
  expect(report.notes).toEqual([expect.stringContaining('enrolled second alone')]);
  expect(report.exposure.sources.map(({ name }) => name)).toContain('Handbook.txt');
});

test('a log needs the public key', async () => {
  const { hmacKey } = await shop.trust();
  expect(failureOf(await verify(log, {})).name).toBe('key');
  expect(failureOf(await verify(log, { hmacKey })).detail).toContain('for registers alone');
});

test('a log survives CRLF, a byte order mark and a tool that lays out each line anew', async () => {
  expect((await verify(`\ufeff${log.replaceAll('\n', '\r\n')}`, { keys })).verified).toBe(true);
  const reversed = (_, value) =>
    value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value;
  const lines = parse(log).map((line) => JSON.stringify(line, reversed, 1).replaceAll('\n', ''));
  expect(failureOf(await verify(lines.join('\n'), { keys }))).toBeUndefined();
});

test('blanks at the end of a line, or alone on one, change nothing', async () => {
  expect(failureOf(await verify(log.replaceAll('\n', ' \t\r\n \n'), { keys }))).toBeUndefined();
});

test('a log or a bundle that was indented over more lines says so', async () => {
  for (const text of [log, bundle]) {
    const indented = parse(text).map((line) => JSON.stringify(line, null, 2));
    await expect(verify(indented.join('\n'), { keys })).rejects.toThrow('one JSON value on each');
  }
});

test("an HMAC key is checked against a bundle's registers", async () => {
  const { hmacKey } = await shop.trust();
  const { checks } = await verify(bundle, { keys, hmacKey });
  expect(checks).toContainEqual(expect.objectContaining({ name: 'hmac', ok: true }));
  expect(failureOf(await verify(bundle, { keys, hmacKey: new Uint8Array(32) })).name).toBe('hmac');
});

test('a bundle holds every register and, by choice, the cards', async () => {
  const report = await verify(bundle, { keys });
  expect(failureOf(report)).toBeUndefined();
  expect(report.kind).toBe('bundle');
  expect(
    report.timeline.find(({ manifest }) => manifest?.action === shop.approved.id).manifest,
  ).toEqual(shop.approved.manifest);
  const registers = parse(bundle).filter((line) => line.register);
  expect(registers.map(({ register }) => register.session)).toEqual([shop.busy.id]);
  expect((await verify(JSON.stringify(registers[0]), { keys })).verified).toBe(true);
  expect(await shop.exportBundle()).not.toContain('"manifest"');
});

test('a bundle shows its period, and of the rest only hashes and lasting events', async () => {
  const early = await shop.agent(KB);
  clock.move(HOUR_MS);
  const from = new Date(clock.now()).toISOString();
  await early.run('ontology.query', { kb: KB, type: 'Items' });
  const to = new Date(clock.now() + 1000).toISOString();
  clock.move(HOUR_MS);
  const late = await shop.agent(KB);

  const text = await shop.exportBundle({ from, to });
  expect(failureOf(await verify(text, { keys }))).toBeUndefined();
  expect(parse(text).flatMap(({ register }) => register?.session ?? [])).toEqual([early.id]);
  expect(text).not.toContain(late.id);
  const mentions = parse(text).filter((line) => JSON.stringify(line).includes(shop.busy.id));
  expect(new Set(mentions.map(({ event }) => event.type))).toEqual(new Set(['register.exported']));
  await expect(shop.exportBundle({ to: '2001-01-01T00:00:00Z' })).rejects.toMatchObject({
    code: 'not_found',
  });

  const lines = parse(text);
  const at = lines.findLastIndex(({ event }) => event?.type === 'log.exported');
  const hidden = join(lines.with(at, { leaf: lines[at].leaf }));
  expect(failureOf(await verify(hidden, { keys })).detail).toContain('never expires');
});

test('dropping, swapping or replaying any line is caught', async () => {
  const missed = [];
  for (const [what, copy] of changesTo(bundle.trimEnd().split('\n'))) {
    if ((await verify(copy.join('\n'), { keys })).verified) missed.push(what);
  }
  expect(missed).toEqual([]);
});

test('any change inside a line is caught', async () => {
  const lines = bundle.trimEnd().split('\n');
  const change = fc.tuple(fc.nat(lines.length - 1), fc.nat()).map(([at, pick]) => {
    const changes = [...changesTo(JSON.parse(lines[at]))];
    const [what, copy] = changes[pick % changes.length];
    return { what: `line ${at}: ${what}`, text: lines.with(at, JSON.stringify(copy)).join('\n') };
  });
  const property = fc.asyncProperty(change, async ({ what, text }) => {
    expect((await verify(text, { keys })).verified, what).toBe(false);
  });
  await fc.assert(property, { seed: 6, numRuns: 400 });
});

test('a failure names the first bad event, and why', async () => {
  const lines = parse(log);
  const at = lines.findIndex(({ event }) => event?.verdict === 'deny');
  const { event, leaf } = lines[at];
  const edited = { ...lines[at], event: { ...event, verdict: 'allow' } };
  const cases = [
    [lines.with(at, edited), 'was changed'],
    [lines.toSpliced(at, 1), 'is missing'],
    [lines.with(at, { leaf }), 'has lost its body'],
    [lines.slice(0, at), 'is missing'],
  ];
  for (const [copy, why] of cases) {
    const failure = failureOf(await verify(join(copy), { keys }));
    expect(failure).toMatchObject({ event: event.seq, detail: expect.stringContaining(why) });
    expect((await verify(join(copy), { keys }, { integrityOnly: true })).verified).toBe(false);
  }
  const quick = await verify(log, { keys }, { integrityOnly: true });
  expect(quick).toMatchObject({
    verified: true,
    notes: [expect.stringContaining('Only integrity')],
  });
});

test('a forger who also mends the hashes is placed after the last signed checkpoint', async () => {
  const lines = parse(log);
  const at = lines.findIndex(({ event }) => event?.verdict === 'deny');
  const event = { ...lines[at].event, rule: 'mended' };
  const forged = lines.with(at, { ...lines[at], event, leaf: hashLeaf(JSON.stringify(event)) });
  const signed = lines.slice(0, at).findLast(({ checkpoint }) => checkpoint).checkpoint;
  const expected = { name: 'inclusion', event: Number(signed.split('\n')[1]) };
  expect(failureOf(await verify(join(forged), { keys }))).toMatchObject(expected);

  const tree = emptyFrontier();
  const mended = forged.map((line) => {
    if (line.leaf) grow(tree, line.leaf);
    if (!line.checkpoint || line.format) return line;
    return { checkpoint: line.checkpoint.split('\n').with(2, rootOf(tree)).join('\n') };
  });
  expect(failureOf(await verify(join(mended), { keys }))).toMatchObject(expected);
});

test('an export never replaces a file, and a failed one leaves nothing behind', async () => {
  const earlier = shop.file('exports/earlier.jsonl', 'the only copy');
  await expect(shop.run('audit.export', { path: earlier })).rejects.toMatchObject({
    code: 'conflict',
  });
  expect(readFileSync(earlier, 'utf8')).toBe('the only copy');
  const nowhere = path.join(path.dirname(earlier), 'missing', 'log.jsonl');
  await expect(shop.run('audit.export', { path: nowhere })).rejects.toMatchObject({
    code: 'invalid_input',
  });
  expect(readdirSync(path.dirname(earlier))).toEqual(['earlier.jsonl']);
});
