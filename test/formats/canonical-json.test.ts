import canonicalize from 'canonicalize';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalJson } from '../../gateway/formats/canonical-json.ts';

test('gives the same text as the reference implementation', () => {
  const key = fc.oneof(fc.string({ unit: 'binary' }), fc.nat(200).map(String));
  const value = fc.oneof(
    fc.jsonValue({ stringUnit: 'binary' }),
    fc.jsonValue(),
    fc.constant(undefined),
  );
  const document = fc.oneof(
    fc.dictionary(key, value, { maxKeys: 50, size: 'max' }),
    fc.array(value),
  );
  fc.assert(
    fc.property(document, (json) => canonicalJson(json) === canonicalize(json)),
    { seed: 8785, numRuns: 300 },
  );
  for (let code = 0; code < 0x100; code += 1) {
    expect(canonicalJson(String.fromCharCode(code))).toBe(canonicalize(String.fromCharCode(code)));
  }
});

test.each([undefined, NaN, [[Infinity]], 'a\ud800', { '\udc00': 1 }, new Date(0), 1n])(
  'refuses what has no canonical form: %#',
  (value) => expect(() => canonicalJson(value)).toThrow(TypeError),
);
