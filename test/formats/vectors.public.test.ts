import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { canonicalJson } from '../../gateway/formats/canonical-json.ts';
import { isNoteSignedBy } from '../../gateway/formats/checkpoint.ts';
import {
  emptyFrontier,
  grow,
  hashLeaf,
  rootOf,
  subtreesCovering,
} from '../../gateway/formats/merkle.ts';
import { formatNote, KEY_TYPE, noteKeyId, parseNote } from '../../gateway/formats/signed-note.ts';
import { parseStrictJson } from '../../gateway/formats/strict-json.ts';

const read = (name: string) => readFileSync(`../shared/data/${name}`, 'utf8');
const base64 = (hex: string) => Buffer.from(hex, 'hex').toString('base64');

describe('RFC 8785', () => {
  test.each(readdirSync('../shared/data/jcs/input'))('%s', (name) => {
    const text = canonicalJson(parseStrictJson(read(`jcs/input/${name}`), name));
    expect(text).toBe(read(`jcs/output/${name}`));
    const hex = read(`jcs/outhex/${name.replace('json', 'txt')}`).replace(/\s/g, '');
    expect(Buffer.from(text).toString('hex')).toBe(hex);
  });

  test('numbers', () => {
    const samples = JSON.parse(read('jcs/numbers.json'));
    const found = samples.map(({ ieee754Hex }) =>
      canonicalJson(Buffer.from(ieee754Hex.padStart(16, '0'), 'hex').readDoubleBE()),
    );
    expect(found).toEqual(samples.map(({ expected }) => expected));
  });
});

describe('RFC 6962', () => {
  const vectors = JSON.parse(read('merkle/vectors.json'));
  const leaves = vectors.leaves.map((hex) => hashLeaf(Buffer.from(hex, 'hex').toString()));
  const nodeOf = ({ height, last }) => base64(vectors.nodeHashesByLevel[height][last >> height]);

  function treeOf(hashes) {
    const frontier = emptyFrontier();
    for (const hash of hashes) grow(frontier, hash);
    return frontier;
  }

  test('roots and interior nodes', () => {
    const frontier = emptyFrontier();
    const roots = [rootOf(frontier)];
    for (const [last, leaf] of leaves.entries()) {
      const stored = [leaf];
      grow(frontier, leaf, 0, stored);
      expect(stored).toEqual(stored.map((_, height) => nodeOf({ height, last })));
      roots.push(rootOf(frontier));
    }
    expect(roots).toEqual(vectors.rootsByTreeSize.map(base64));
  });

  test.each(vectors.inclusion)(
    'inclusion: $source',
    ({ leafIndex, treeSize, leafHash, root, proof }) => {
      const left = subtreesCovering(0, leafIndex);
      const right = subtreesCovering(leafIndex + 1, treeSize);
      // The same hashes as an audit path, here in the order of their leaves.
      expect([...left, ...right].map(nodeOf).sort()).toEqual(proof.map(base64).sort());
      const frontier = emptyFrontier();
      for (const subtree of left) grow(frontier, nodeOf(subtree), subtree.height);
      grow(frontier, base64(leafHash));
      for (const subtree of right) grow(frontier, nodeOf(subtree), subtree.height);
      expect(rootOf(frontier)).toBe(base64(root));
    },
  );

  test.each(vectors.consistency)('consistency: $source', ({ size1, size2, root1, root2 }) => {
    const frontier = treeOf(leaves.slice(0, size1));
    expect(rootOf(frontier)).toBe(base64(root1));
    for (const subtree of subtreesCovering(size1, size2))
      grow(frontier, nodeOf(subtree), subtree.height);
    expect(rootOf(frontier)).toBe(base64(root2));
  });
});

test('a C2SP signed note', () => {
  const vector = JSON.parse(read('merkle/signed-note.json'));
  const publicKey = base64(vector.ed25519PublicKeyHex);
  const note = parseNote(vector.note);
  expect(noteKeyId(vector.keyName, KEY_TYPE.ed25519, publicKey)).toBe(vector.keyIdHex);
  expect(note.text).toBe(vector.signedText);
  expect(formatNote(note)).toBe(vector.note);
  expect(isNoteSignedBy(note, vector.keyName, publicKey)).toBe(true);
  expect(isNoteSignedBy({ ...note, text: `!${note.text}` }, vector.keyName, publicKey)).toBe(false);
});
