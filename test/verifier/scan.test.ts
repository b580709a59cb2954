import { writeFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { commitmentTo } from '../../gateway/formats/commitment.ts';
import { hashLeaf } from '../../gateway/formats/merkle.ts';
import { scanInThreads } from '../../gateway/transports/cli/scan/scan-in-threads.ts';
import { parseEvent, parseExactly } from '../../gateway/verifier/written-json.ts';
import { failureOf, verify, withExports } from '../evidence/busy-shop.ts';
import { KB, openShop } from '../kernel/shop.ts';

let shop, trust, text, agents;

beforeAll(async () => {
  shop = withExports(await openShop());
  agents = [await shop.agent(KB), await shop.agent(KB)];
  for (let n = 0; n < 40; n += 1) {
    const type = n % 5 ? 'Items' : 'People';
    await agents[n % 3 ? 0 : 1].run('ontology.query', { kb: KB, type, limit: 1 + (n % 4) });
  }
  [trust, text] = [await shop.trust(), await shop.exportLog()];
});
afterAll(() => shop.close());

/** With a space at its start, a line is parsed, made canonical and followed on its own. */
const oneByOne = (log) => log.replaceAll('\n{', '\n {');

function inRanges(log, rangeBytes, { threadCount = 0, ...options } = {}) {
  const file = shop.freshPath();
  writeFileSync(file, log);
  return verify(log, trust, {
    ...options,
    scan: scanInThreads(file, { threadCount, rangeBytes, waitForThreads: true }),
  });
}

test('runs, and ranges of any size, give the report that single entries do', async () => {
  for (const integrityOnly of [false, true]) {
    const expected = await verify(oneByOne(text), trust, { integrityOnly });
    expect(expected.verified).toBe(true);
    expect(await verify(text, trust, { integrityOnly })).toEqual(expected);
    const lineEnd = Buffer.from(text).indexOf('\n');
    for (const rangeBytes of [lineEnd, lineEnd + 1, lineEnd + 2, 5000]) {
      expect(await inRanges(text, rangeBytes, { integrityOnly })).toEqual(expected);
    }
    const saved = text.replaceAll('\n', '\r\n').trimEnd();
    expect(await inRanges(saved, 777, { integrityOnly })).toEqual(expected);
  }
});

test('a fault is the same fault, whichever way the line is read', async () => {
  const lines = text.split('\n');
  const at = lines.findLastIndex((line) => line.includes('"kind":"read"')) - 5;
  const { event, names, salt } = JSON.parse(lines[at]);
  const eventText = JSON.stringify(event);
  /** As whoever holds the key could: the hashes are those of the very bytes in the file. */
  function rehashed(body, namesText = JSON.stringify(names)) {
    const bound = body.replace(event.commitments.names, commitmentTo(salt, namesText));
    return `{"event":${bound},"leaf":"${hashLeaf(bound)}","names":${namesText},"salt":"${salt}"}`;
  }
  expect(rehashed(eventText)).toBe(lines[at]);
  const tampered = [[], [lines[at], lines[at]], [lines[at].replace('"kb":"', '"kb":"x')]];
  const forged = [
    [rehashed(`{"v":1,${eventText.slice(1).replace('"v":1,', '')}`)],
    [rehashed(eventText.replace('"release":{', '"release":{"withheld":1,'))],
    [rehashed(eventText, JSON.stringify(names).replace('{', '{"kb":"other",'))],
  ];
  for (const [faults, integrityOnly] of [
    [[...tampered, ...forged], false],
    [tampered, true],
  ]) {
    for (const fault of faults) {
      const log = lines.toSpliced(at, 1, ...fault).join('\n');
      const expected = failureOf(await verify(oneByOne(log), trust, { integrityOnly }));
      expect(expected ?? integrityOnly).toBeTruthy();
      expect(failureOf(await verify(log, trust, { integrityOnly }))).toEqual(expected);
    }
  }
});

test('nothing can be slipped in beside an event, even when only integrity is checked', async () => {
  const lines = text.split('\n');
  const at = lines.findLastIndex((line) => line.includes('"kind":"read"'));
  const { event, salt } = JSON.parse(lines[at]);
  const beforeSalt = (member) => lines[at].replace(',"salt":', `,${member},"salt":`);
  for (const line of [
    beforeSalt(`"event":${JSON.stringify({ ...event, operation: 'kb.list' })}`),
    beforeSalt(`"released":{"salt":"${salt}","value":"never shown"}`),
    lines[at].replace(salt, '","event":0,"salt":"'.padEnd(salt.length, 'A')),
    lines[at].slice(0, -40),
  ]) {
    const log = lines.with(at, line).join('\n');
    for (const integrityOnly of [false, true]) {
      const expected = failureOf(await verify(oneByOne(log), trust, { integrityOnly }));
      expect(expected).toBeTruthy();
      const found = failureOf(await verify(log, trust, { integrityOnly }));
      expect(found?.name).toBe(expected.name);
    }
  }
});

test('a thread finds what the main one does', async () => {
  // The first four ranges go to the thread, which is all of the log.
  const [rangeBytes, options] = [Math.ceil(Buffer.byteLength(text) / 4), { threadCount: 1 }];
  expect(await inRanges(text, rangeBytes, options)).toEqual(await verify(text, trust));
  const changed = text.replace('"n":9,', '"n":8,');
  const expected = failureOf(await verify(changed, trust));
  expect(expected.detail).toContain('was changed');
  expect(failureOf(await inRanges(changed, rangeBytes, options))).toEqual(expected);
});

test('a read is parsed as any other event is', () => {
  const read = /{"event":(.*"kind":"read".*),"leaf"/.exec(text)[1];
  const outcome = (parse, source) => {
    try {
      return parse(source);
    } catch {
      return 'refused';
    }
  };
  const inserted = fc.constantFrom(
    ...'"\\{}[],: 0-.e\n\0é',
    '',
    '"n":1,',
    '\\u0041',
    '9'.repeat(17),
  );
  fc.assert(
    fc.property(fc.nat(read.length), fc.nat(1), inserted, (at, dropped, added) => {
      const changed = read.slice(0, at) + added + read.slice(at + dropped);
      const quick = outcome(parseEvent, changed);
      expect(quick).toEqual(outcome(parseExactly, changed));
    }),
    { seed: 6962, numRuns: 3000 },
  );
});
