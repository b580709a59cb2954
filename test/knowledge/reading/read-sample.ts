import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { readFile } from '../../../gateway/knowledge/reading/read-file.ts';

/** Reads a file to the end: a document, or every table with its rows. */
export async function readPath(file, choices = {}) {
  const content = await readFile({ path: file, name: path.basename(file) }, choices);
  if (content.kind === 'document') return content;
  const tables = [];
  for (const table of content.tables) {
    let values = [];
    let begun;
    let passes = 0;
    const summary = await table.scan({
      begin(columns) {
        [values, begun] = [[], columns];
        passes++;
      },
      rows: (rows) => values.push(...rows),
    });
    const names = summary.columns.map(({ name }) => name);
    const types = summary.columns.map(({ type }) => type);
    tables.push({ ...summary, name: table.name, names, types, values, begun, passes });
  }
  return { ...tables[0], tables };
}

export async function readSample(name, bytes, choices = {}) {
  const folder = mkdtempSync(path.join(tmpdir(), 'sallyport-reading-'));
  try {
    writeFileSync(path.join(folder, name), bytes);
    return await readPath(path.join(folder, name), choices);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
