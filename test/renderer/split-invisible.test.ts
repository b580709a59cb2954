import { expect, test } from 'vitest';
import { splitInvisible } from '../../renderer/text/split-invisible.ts';

test.each([
  '200B',
  '202E',
  '2066',
  '00A0',
  '00AD',
  '3164',
  'FE0F',
  '2800',
  'E0041',
  '0000',
  '000D',
])('U+%s is shown by its code', (hex) => {
  const text = `a${String.fromCodePoint(parseInt(hex, 16))}b`;
  expect(splitInvisible(text)).toEqual([{ text: 'a' }, { codePoint: `U+${hex}` }, { text: 'b' }]);
});

test('ordinary text in any script is left alone', () => {
  const text = 'Größe 東京 שלום\tend\r\nnext\n';
  expect(splitInvisible(text)).toEqual([{ text }]);
});
