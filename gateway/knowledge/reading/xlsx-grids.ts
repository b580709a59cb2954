import { READING_LIMITS } from '../../contract/limits.ts';
import { type Grid, isFilled, type RawBatch, type RawRow } from './grid.ts';
import { type OfficeArchive, openOfficeArchive } from './office-archive.ts';
import { damaged, tooLarge, unreadable } from './refusal.ts';
import { createCellReader } from './xlsx-cells.ts';
import { type Attributes, createXmlParser, readWorkbook, TextCollector } from './xlsx-workbook.ts';

const LAST_ROW = 1_048_576;
/** A sheet's declared size also counts cells that are only formatted, so it is trusted this far. */
const MOST_SPARE_COLUMNS = 50;
const TOP_ROWS = 200;
const NO_RESULT =
  'Some formulas have no saved result, and were read as empty. Open the workbook and save it again.';

/** The column of an address such as `AB12`, from 1. */
function columnOf(address: string): number {
  let column = 0;
  for (let at = 0; address.charCodeAt(at) > 64; at++)
    column = column * 26 + address.charCodeAt(at) - 64;
  return column;
}

/** Turns a sheet's XML into rows as it arrives. */
class SheetParser {
  /** Finished rows, with an empty one for each that the sheet leaves out. */
  readonly rows: RawRow[] = [];
  declaredWidth = 0;
  lacksResults = false;
  isComplete = false;
  readonly #readCell: ReturnType<typeof createCellReader>;
  readonly #collector = new TextCollector();
  #row: RawRow = [];
  #rowNumber = 0;
  #column = 0;
  #cell: Attributes = {};
  #hasFormula = false;

  constructor(readCell: ReturnType<typeof createCellReader>) {
    this.#readCell = readCell;
  }

  open(name: string, attributes: Attributes): void {
    if (name === 'c') {
      this.#cell = attributes;
      this.#column = attributes.r ? columnOf(attributes.r) : this.#column + 1;
      this.#hasFormula = false;
    } else if (name === 'row') {
      const number = attributes.r ? Number(attributes.r) : this.#rowNumber + 1;
      if (!(number > this.#rowNumber && number <= LAST_ROW)) throw damaged('XLSX', undefined);
      while (++this.#rowNumber < number) this.rows.push([]);
      this.#row = [];
      this.#column = 0;
    } else if (name === 'f') {
      this.#hasFormula = true;
    } else if (name === 'dimension') {
      this.declaredWidth = columnOf(attributes.ref?.split(':').at(-1) ?? '');
    } else {
      this.#collector.enter(name, true);
    }
  }

  text(text: string): void {
    this.#collector.add(text);
  }

  close(name: string): void {
    if (name === 'c') this.#endCell();
    else if (name === 'row') this.rows.push(this.#row);
    else if (name === 'sheetData') this.isComplete = true;
    else this.#collector.enter(name, false);
  }

  #endCell(): void {
    const value = this.#readCell(this.#cell, this.#collector.take());
    if (value === null) {
      this.lacksResults ||= this.#hasFormula && this.#cell.t !== 'str';
      return;
    }
    if (this.#column > READING_LIMITS.columns) {
      const what = `row ${this.#rowNumber} has a value in column ${this.#column}`;
      throw tooLarge(what, `${READING_LIMITS.columns} columns`);
    }
    if (this.#column <= this.#row.length) throw damaged('XLSX', undefined);
    while (this.#row.length < this.#column - 1) this.#row.push(null);
    this.#row.push(value);
  }
}

async function* readRows(
  archive: OfficeArchive,
  part: string,
  sheet: SheetParser,
): AsyncGenerator<RawBatch> {
  const parser = createXmlParser(sheet);
  for await (const { text, fractionDone } of archive.chunks(part)) {
    parser.write(text);
    if (sheet.isComplete) break;
    if (sheet.rows.length >= TOP_ROWS) yield { rows: sheet.rows.splice(0), fractionDone };
  }
  if (!sheet.isComplete) throw damaged('XLSX', undefined);
  yield { rows: sheet.rows, fractionDone: 1 };
}

/** How many columns the sheet has, judged by its first rows; 0 if it holds nothing. */
async function measureWidth(rows: AsyncGenerator<RawBatch>, sheet: SheetParser): Promise<number> {
  for await (const batch of rows) {
    if (!batch.rows.some((row) => row.some(isFilled))) continue;
    const seen = batch.rows.reduce((widest, row) => Math.max(widest, row.length), 0);
    const trusted = Math.min(
      sheet.declaredWidth,
      seen + MOST_SPARE_COLUMNS,
      READING_LIMITS.columns,
    );
    return Math.max(seen, trusted);
  }
  return 0;
}

/**
 * One grid for each sheet that holds anything. Sheets are streamed, as the libraries that read a
 * whole workbook hold it in memory and drop the number formats that carry leading zeros.
 */
export async function openXlsxGrids(bytes: Buffer): Promise<Grid[]> {
  const archive = await openOfficeArchive(bytes, 'XLSX', READING_LIMITS.unpackedBytes);
  const workbook = await readWorkbook(archive);
  const readCell = createCellReader(workbook);
  const grids: Grid[] = [];
  for (const { name, part } of workbook.sheets) {
    const top = new SheetParser(readCell);
    const width = await measureWidth(readRows(archive, part, top), top);
    if (width === 0) continue;
    const notes: string[] = [];
    async function* batches() {
      const sheet = new SheetParser(readCell);
      for await (const batch of readRows(archive, part, sheet)) {
        for (const row of batch.rows) while (row.length > 0 && row.length < width) row.push(null);
        if (sheet.lacksResults) notes[0] = NO_RESULT;
        yield batch;
      }
    }
    grids.push({ part: name, batches, place: (rowIndex) => `row ${rowIndex + 1}`, notes });
  }
  if (grids.length === 0) throw unreadable('The workbook is empty. Export it again.');
  return grids;
}
