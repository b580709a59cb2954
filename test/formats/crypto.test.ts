import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import * as browser from '../../gateway/formats/crypto.browser.ts';
import * as node from '../../gateway/formats/crypto.node.ts';

test('the browser and Node variants agree', async () => {
  const seed = fc.uint8Array({ minLength: 32, maxLength: 32 });
  const property = fc.property(seed, fc.string({ unit: 'grapheme' }), (key, text) => {
    const data = new TextEncoder().encode(text);
    const [ours, theirs] = [node, browser].map((variant) => {
      const signer = variant.signerFromSeed(key);
      const publicKey = Buffer.from(signer.publicKey, 'base64');
      const signature = signer.sign(data);
      return [
        variant.sha256Hex(text),
        variant.hashChildren(variant.sha256Base64(text), variant.sha256Base64(key)),
        [...variant.hmacSha256(key, data), ...publicKey, ...signature],
        variant.verifyEd25519(publicKey, data, signature),
        variant.verifyEd25519(publicKey, Uint8Array.of(...data, 0), signature),
        variant.verifyEd25519(key, data, signature),
      ];
    });
    expect(theirs).toEqual(ours);
    expect(ours.slice(3)).toEqual([true, false, false]);
  });
  await fc.assert(property, { seed: 6, numRuns: 25 });
});
