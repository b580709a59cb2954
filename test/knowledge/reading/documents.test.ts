import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { READING_LIMITS } from '../../../gateway/contract/limits.ts';
import { cutPassages } from '../../../gateway/knowledge/reading/passages.ts';
import { findReader } from '../../../gateway/knowledge/reading/read-file.ts';
import { buildDocx, buildPdf } from './build-files.ts';
import { readSample } from './read-sample.ts';

const SECTIONS = [
  { text: 'Stores\n\nOpen daily.', heading: 'Stores' },
  { text: 'Returns\n\nWithin 14 days.', heading: 'Stores > Returns' },
];

test.each([
  ['a.md', '# Stores\r\n\r\nOpen **daily**.\r\n\r\nReturns\r\n---\r\nWithin 14 days.'],
  [
    'a.html',
    '<style>p{}</style><h1>Stores</h1><p>Op\u00aden <b>dai</b>ly.<script>x()</script><h2>Returns</h2>Within&nbsp;14\n days.',
  ],
  [
    'a.docx',
    buildDocx([
      ['Heading1', 'Stores'],
      ['Normal', 'Open daily.'],
      ['Heading2', 'Returns'],
      ['Normal', 'Within 14 days.'],
    ]),
  ],
])('%s is cut at its headings', async (name, bytes) => {
  expect((await readSample(name, bytes)).passages).toEqual(SECTIONS);
});

test('Markdown keeps tables, numbers of clauses, front matter and what only looks like a tag', async () => {
  const source = '---\nowner: Stores\n---\n3. Use List<Item>\n4. Sign\n\n|a|b|\n|-|-|\n|1|2|\n';
  const [passage] = (await readSample('a.md', source)).passages;
  expect(passage).toEqual({ text: 'owner: Stores\n\n3. Use List<Item>\n4. Sign\n\na | b\n1 | 2' });
});

test('text in UTF-16 is read, without colour codes', async () => {
  const bytes = Buffer.from('\ufeff\x1b[31mGrüße\x1b[0m\r\n', 'utf16le');
  expect((await readSample('a.txt', bytes)).passages).toEqual([{ text: 'Grüße' }]);
});

test('a PDF has pages, says which are empty, and includes what was typed into its form', async () => {
  const pdf = await readSample('a.pdf', buildPdf(['One', '', '', 'Four', ''], { field: 'Ann' }));
  expect(pdf.passages).toEqual([
    { text: 'One\nApplicant: Ann', page: 1 },
    { text: 'Four', page: 4 },
  ]);
  expect(pdf.notes).toEqual([expect.stringMatching(/no text.*: 2-3, 5\.$/)]);
});

const compound = (stream) =>
  Buffer.concat([Buffer.from('d0cf11e0a1b11ae1', 'hex'), Buffer.from(stream, 'utf16le')]);

test.each([
  ['a.pdf', buildPdf(['']), /scanned/],
  ['a.pdf', buildPdf(['One'], { locked: true }), /encrypted/],
  ['a.pdf', 'not a PDF', /damaged/],
  ['a.docx', compound('EncryptedPackage'), /encrypted/],
  ['a.xlsx', compound('EncryptedPackage'), /encrypted/],
  ['a.xlsx', compound('Workbook'), /older format/],
  ['a.xlsx', buildDocx([]), /not really XLSX/],
  ['a.docx', buildDocx([['Normal', 'Cut']]).subarray(0, 90), /damaged/],
  ['a.docx', buildDocx([]), /no text/],
  ['a.html', '<div>'.repeat(10_000), /nested too deeply/],
  ['a.txt', '', /empty/],
  ['a.png', 'x', /not supported/],
])('%s is refused with its cause: %#', async (name, bytes, cause) => {
  await expect(readSample(name, bytes)).rejects.toMatchObject({
    name: 'SallyportError',
    message: expect.stringMatching(cause),
  });
});

test('a file that is too large is refused by its size alone', () => {
  expect(() => findReader('a.pdf', READING_LIMITS.wholeBytes + 1)).toThrow(/too large.*200 MB/);
});

test('passages are short enough to show whole, and lose nothing', async () => {
  const piece = fc.constantFrom('word ', 'End. Next ', '\n', '\n\n', '12 ', '😀'.repeat(500), '語');
  const texts = fc.array(piece, { maxLength: 900, size: 'max' }).map((pieces) => pieces.join(''));
  for (const text of await fc.sample(texts, { seed: 1, numRuns: 15 })) {
    const parts = cutPassages({ text }).map((passage) => passage.text);
    expect(parts.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
    expect(parts.every((part) => part.length <= 1800 && part.isWellFormed())).toBe(true);
  }
});

test('a number is not cut in two, which would hide it from redaction', () => {
  const parts = cutPassages({ text: 'paid with card 4111 1111 1111 1111 and '.repeat(200) });
  const whole = parts.flatMap(({ text }) => text.match(/card 4111 1111 1111 1111/g) ?? []);
  expect(whole).toHaveLength(200);
});
