import { writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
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

function inRanges(log, rangeBytes, { threads = 0, ...options } = {}) {
  const file = shop.freshPath();
  writeFileSync(file, log);
  return verify(log, trust, { ...options, scan: scanInThreads(file, threads, rangeBytes) });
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

test('a thread finds what the main one does', async () => {
  // So many ranges that most are still to do when the thread has started.
  const padded = text.replace('\n', '\n'.repeat(1_000_000));
  const options = { threads: 1 };
  expect(await inRanges(padded, 40, options)).toEqual(await verify(text, trust));
  const changed = padded.replace('"n":9,', '"n":8,');
  const expected = failureOf(await verify(changed, trust));
  expect(expected.detail).toContain('was changed');
  expect(failureOf(await inRanges(changed, 40, options))).toEqual(expected);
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
