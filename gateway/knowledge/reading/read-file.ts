import { readFile as readBytes, stat } from 'node:fs/promises';
import path from 'node:path';
import type { ReadingChoices } from '../../contract/knowledge/reading.ts';
import { READING_LIMITS } from '../../contract/limits.ts';
import type { Content, Passage, StagedFile, Table } from './content.ts';
import { openCsvGrid } from './csv-grid.ts';
import type { Grid } from './grid.ts';
import { openJsonLinesGrid } from './json-lines-grid.ts';
import { cutPassages } from './passages.ts';
import { megabytes, tooLarge, unreadable } from './refusal.ts';
import { scanTable } from './scan-table.ts';
import { cleanName } from './table-layout.ts';
import { isTabbedTable } from './tabbed-text.ts';
import { openTextFile, readWholeText, type TextFile } from './text-file.ts';

interface Input {
  bytes(): Promise<Buffer>;
  text(): Promise<TextFile>;
  choices: ReadingChoices;
}

interface Reader {
  extensions: string[];
  limitBytes: number;
  read(input: Input): Promise<Grid[] | { passages: Passage[]; notes: string[] }>;
}

async function readDocument(input: Input, toPassages: (text: string) => Passage[]) {
  const file = await input.text();
  return { passages: toPassages(await readWholeText(file)), notes: file.notes };
}

const { streamedBytes, wholeBytes, markupBytes } = READING_LIMITS;

/** The larger parsers load on first use, so that a knowledgebase's process starts quickly. */
const READERS: Reader[] = [
  {
    extensions: ['.csv'],
    limitBytes: streamedBytes,
    read: async (input) => [await openCsvGrid(await input.text(), ',', input.choices)],
  },
  {
    extensions: ['.tsv', '.tab'],
    limitBytes: streamedBytes,
    read: async (input) => [await openCsvGrid(await input.text(), '\t', input.choices)],
  },
  {
    extensions: ['.jsonl', '.ndjson'],
    limitBytes: streamedBytes,
    read: async (input) => [await openJsonLinesGrid(await input.text())],
  },
  {
    extensions: ['.json'],
    limitBytes: wholeBytes,
    read: async (input) => (await import('./json-grids.ts')).openJsonGrids(await input.text()),
  },
  {
    extensions: ['.xlsx', '.xlsm'],
    limitBytes: wholeBytes,
    read: async (input) => (await import('./xlsx-grids.ts')).openXlsxGrids(await input.bytes()),
  },
  {
    extensions: ['.pdf'],
    limitBytes: wholeBytes,
    read: async (input) => (await import('./pdf-document.ts')).readPdf(await input.bytes()),
  },
  {
    extensions: ['.docx'],
    limitBytes: wholeBytes,
    async read(input) {
      const { docxPassages } = await import('./docx-passages.ts');
      return { passages: await docxPassages(await input.bytes()), notes: [] };
    },
  },
  {
    extensions: ['.html', '.htm', '.xhtml'],
    limitBytes: markupBytes,
    read: async (input) => readDocument(input, (await import('./html-passages.ts')).htmlPassages),
  },
  {
    extensions: ['.md', '.markdown'],
    limitBytes: markupBytes,
    read: async (input) =>
      readDocument(input, (await import('./markdown-passages.ts')).markdownPassages),
  },
  {
    extensions: ['.txt'],
    limitBytes: wholeBytes,
    async read(input) {
      const { choices } = input;
      const file = await input.text();
      const text = await readWholeText(file);
      if (!isTabbedTable(text)) return { passages: cutPassages({ text }), notes: file.notes };
      return [await openCsvGrid(file, '\t', { ...choices, separator: choices.separator ?? '\t' })];
    },
  },
  {
    extensions: ['.text', '.log'],
    limitBytes: wholeBytes,
    read: (input) => readDocument(input, (text) => cutPassages({ text })),
  },
];

/** Refuses a file by its name and size alone, so that it need not be copied first. */
export function findReader(fileName: string, sizeBytes: number): Reader {
  const extension = path.extname(fileName).toLowerCase();
  const reader = READERS.find(({ extensions }) => extensions.includes(extension));
  if (!reader) {
    throw unreadable(
      'This kind of file is not supported. Save a table as CSV, TSV, XLSX, JSON or JSON Lines, or a document as PDF, DOCX, HTML, Markdown or text.',
    );
  }
  if (sizeBytes === 0) throw unreadable('The file is empty. Export it again.');
  if (sizeBytes > reader.limitBytes) {
    throw tooLarge(`it is ${megabytes(sizeBytes)}`, megabytes(reader.limitBytes));
  }
  return reader;
}

/** Throws `unreadable_file` or `too_large` with the cause, and so may a table's `scan`. */
export async function readFile(file: StagedFile, choices: ReadingChoices = {}): Promise<Content> {
  const reader = findReader(file.name, (await stat(file.path)).size);
  const found = await reader.read({
    bytes: () => readBytes(file.path),
    text: () => openTextFile(file.path, choices.encoding),
    choices,
  });
  if (!Array.isArray(found)) {
    if (found.passages.length === 0) throw unreadable('The document is empty: it holds no text.');
    return { kind: 'document', ...found };
  }
  if (found.length > READING_LIMITS.tablesPerFile) {
    throw tooLarge(`it holds ${found.length} tables`, String(READING_LIMITS.tablesPerFile));
  }
  const { name } = path.parse(file.name);
  const tables = found.map((grid): Table => ({
    name: cleanName(found.length > 1 ? `${name}.${grid.part}` : name),
    scan: (sink) => scanTable(grid, choices, sink),
  }));
  return { kind: 'tables', tables };
}
