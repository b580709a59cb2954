import { expect, test } from 'vitest';
import { markValues } from '../../renderer/extraction/mark-values.ts';

test.each([
  ['450 or 45 crowns', ['45'], '450 or [45] crowns'],
  ['Grey Petrel, £4.50 (net)', ['£4.50 (net)', 'Grey'], '[Grey] Petrel, [£4.50 (net)]'],
  ['a-b a+b', ['a+b', 'a.b'], 'a-b [a+b]'],
  ['Lady of Hallow', ['Lady of', 'of Hallow'], '[Lady of Hallow]'],
  ['港口关闭', ['口关'], '港[口关]闭'],
])('in %s, the values %j are marked', (text, values, expected) => {
  const pieces = markValues(text, values).map(({ text, marked }) => (marked ? `[${text}]` : text));
  expect(pieces.join('')).toBe(expected);
});
