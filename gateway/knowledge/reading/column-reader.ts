import type { ColumnType, ReadingChoices } from '../../contract/knowledge/reading.ts';
import { areAlike, type CellFormat, isNumeric } from './cell-format.ts';
import { identifierFormats, namesAnIdentifier, SpellingWatch } from './code-columns.ts';
import type { Value } from './content.ts';
import { COMPACT_DATE, DATE_FORMATS, SERIAL_DATES } from './date-formats.ts';
import { headerWords } from './header-words.ts';
import { NUMBER_FORMATS } from './number-formats.ts';
import { namesACode } from './propose-label.ts';

const SAMPLE_VALUES = 200;
/** What programs and people write for "no value". In a text column these stay as typed. */
const PLACEHOLDER =
  /^(?:n\/?a|n\.a\.|nan|nat|null|none|nil|\\N|[-–—?.]|--|[-+]?inf(?:inity)?|#(?:N\/A|[A-Z/0]{3,6}[!?]))$/i;

export function isPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text);
}

function booleanFormat(yes: RegExp, no: RegExp): CellFormat {
  function parse(text: string): Value | undefined {
    if (yes.test(text)) return 1;
    return no.test(text) ? 0 : undefined;
  }
  return { type: 'boolean', parse };
}

export const USUAL_FORMATS = [
  ...NUMBER_FORMATS,
  ...DATE_FORMATS,
  booleanFormat(/^true$/i, /^false$/i),
];
const ON_REQUEST: CellFormat[] = [
  COMPACT_DATE,
  ...SERIAL_DATES,
  booleanFormat(/^(?:true|t|yes|y|1)$/i, /^(?:false|f|no|n|0)$/i),
  { type: 'integer', parse: (text) => (/^\d{1,15}$/.test(text) ? Number(text) : undefined) },
];

function namesADate(header: string): boolean {
  return /(?<!to )\b(?:date|dt|dob|datum|fecha)\b(?! (?:key|id|sk)$)/.test(
    headerWords(header).join(' '),
  );
}

/** Enough to ask about, as `Shipped` or `Due` is, and not to decide by. */
export function mayNameADate(header: string): boolean {
  const hint = /\b(?:\w{2,}(?<!e)ed(?: on| at)?|due|start|end|deadline|day|since|until)$/;
  return namesADate(header) || hint.test(headerWords(header).join(' '));
}

function candidatesFor(name: string, choices: ReadingChoices, chosenType?: ColumnType) {
  let formats = USUAL_FORMATS;
  if (chosenType) formats = [...formats, ...ON_REQUEST].filter(({ type }) => type === chosenType);
  else if (namesACode(name)) formats = formats.filter(({ type }) => type === 'boolean');
  else if (namesADate(name)) formats = [COMPACT_DATE, ...formats];
  else if (namesAnIdentifier(name)) formats = identifierFormats(name, formats);
  return formats.filter(
    ({ assumes }) => !assumes || (choices[assumes.choice] ?? assumes.option) === assumes.option,
  );
}

/** Narrows down how one column is spelled, and converts its cells. */
export class ColumnReader {
  readonly name: string;
  readonly chosenType: ColumnType | undefined;
  /** The formats that fit every cell studied so far, narrowest first. */
  candidates: CellFormat[];
  /** A cell that two of the candidates have read differently; one with a comma, if any. */
  disputed: string | undefined;
  hasValues = false;
  /** The format in use. With none, cells are kept as text. */
  format: CellFormat | undefined;
  /** The row that ruled out the last candidate, and the type that it ruled out. */
  misfit: { rowIndex: number; type: ColumnType } | undefined;
  readonly sample: string[] = [];
  nulls = 0;
  placeholders = 0;
  longestChars = 0;
  /** Whether it is text because two of its codes would have become one number. */
  keepsSpelling = false;
  #watch: SpellingWatch | undefined;
  #isWatching = false;
  /** While rival conventions are still open, any cell may settle them. */
  #studyEveryCell = true;
  #hasRivals = false;

  constructor(name: string, choices: ReadingChoices) {
    const { types = {} } = choices;
    this.name = name;
    this.chosenType = Object.hasOwn(types, name) ? types[name] : undefined;
    this.candidates = candidatesFor(name, choices, this.chosenType);
  }

  get type(): ColumnType {
    return this.format?.type ?? 'text';
  }

  /** The conventions that the column may still follow, if its spelling depends on one. */
  get options(): string[] {
    if (!this.hasValues || !this.candidates[0]?.assumes) return [];
    return [...new Set(this.candidates.flatMap(({ assumes }) => assumes?.option ?? []))];
  }

  use(format: CellFormat | undefined): void {
    this.format = format;
    this.#studyEveryCell = this.#hasRivals || (!format && this.candidates.length > 0);
    // A plain whole number has only one spelling.
    const mayRespell = isNumeric(this.type) && format !== NUMBER_FORMATS[0];
    this.#isWatching = mayRespell && this.#watch?.isOpen === true;
  }

  /** After the last row: makes the column text if numbers would merge its codes, and says if so. */
  ruleOutMergedCodes(): boolean {
    if (!this.#watch?.hasCollision) return false;
    this.candidates = [];
    this.keepsSpelling = true;
    return true;
  }

  resetCounts(): void {
    this.nulls = this.placeholders = this.longestChars = 0;
    this.#watch = this.chosenType ? undefined : new SpellingWatch(this.name);
  }

  /** Drops the candidates that the cell does not fit. */
  study(cell: Value | undefined, rowIndex: number): void {
    const text = String(cell ?? '').trim();
    if (text === '' || PLACEHOLDER.test(text)) return;
    const [narrowest] = this.candidates;
    // With no rival, wider formats can wait: if one is ever used, the table is read again with it.
    const mayWait = narrowest && this.hasValues && !this.#hasRivals;
    if (mayWait && parseCell(narrowest, cell, text) !== undefined) return;
    this.hasValues = true;
    const values = this.candidates.map((format) => parseCell(format, cell, text));
    this.candidates = this.candidates.filter((_format, index) => values[index] !== undefined);
    if (narrowest && this.candidates.length === 0) this.misfit = { rowIndex, type: narrowest.type };
    this.#hasRivals = this.options.length > 1;
    const rivals = values.filter((value) => value !== undefined);
    const isDisputed = this.candidates.some(
      ({ type }, index) =>
        rivals[index] !== rivals[this.candidates.findIndex((other) => areAlike(other.type, type))],
    );
    if (isDisputed && !this.disputed?.includes(',')) this.disputed = text;
  }

  /** A cell that does not fit rules the format out, and the caller then reads the table again. */
  read(cell: Value | undefined, rowIndex: number): Value {
    const text = typeof cell === 'string' ? cell.trim() : String(cell ?? '');
    if (text === '') {
      this.nulls++;
      return null;
    }
    if (this.sample.length < SAMPLE_VALUES) this.sample.push(text);
    if (this.#studyEveryCell || !this.hasValues) this.study(cell, rowIndex);
    if (!this.format) {
      if (text.length > this.longestChars) this.longestChars = text.length;
      // Some exports write ="007" to keep a spreadsheet from dropping the zeros.
      return text.startsWith('="') ? text.replace(/^="([^"]+)"$/, '$1') : text;
    }
    const value = parseCell(this.format, cell, text);
    if (value !== undefined) {
      if (this.#isWatching) this.#isWatching = this.#watch?.see(text, value) === true;
      return value;
    }
    this.study(cell, rowIndex);
    this.placeholders++;
    this.nulls++;
    return null;
  }
}

function parseCell(format: CellFormat, cell: Value | undefined, text: string): Value | undefined {
  // A number that the file holds as a number has no spelling to doubt.
  if (typeof cell !== 'number' || !isNumeric(format.type)) return format.parse(text);
  return format.type === 'number' || Number.isSafeInteger(cell) ? cell : undefined;
}
