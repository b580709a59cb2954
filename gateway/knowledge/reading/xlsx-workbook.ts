import path from 'node:path';
import { Parser } from 'htmlparser2';
import type { OfficeArchive } from './office-archive.ts';

export type Attributes = Record<string, string | undefined>;

interface XmlListener {
  open(name: string, attributes: Attributes): void;
  close?(name: string): void;
  text?(text: string): void;
}

/** What a workbook's sheets refer to (ECMA-376, part 1, section 18). */
export interface Workbook {
  sheets: { name: string; part: string }[];
  strings: string[];
  /** The number format of each cell style: its code, or the id of one that is built in. */
  formats: (string | number)[];
  countsFrom1904: boolean;
}

/** Element names arrive without their namespace prefix, which differs between programs. */
export function createXmlParser(listener: XmlListener): Parser {
  const local = (name: string) => name.slice(name.indexOf(':') + 1);
  return new Parser(
    {
      onopentag: (name, attributes) => listener.open(local(name), attributes),
      onclosetag: (name) => listener.close?.(local(name)),
      ontext: (text) => listener.text?.(text),
    },
    { xmlMode: true },
  );
}

/** Gathers the text of one string or cell, less formulas and phonetic guides. */
export class TextCollector {
  #text = '';
  #isInText = false;
  #isInGuide = false;

  enter(name: string, isOpening: boolean): void {
    if (name === 't' || name === 'v') this.#isInText = isOpening;
    else if (name === 'rPh') this.#isInGuide = isOpening;
  }

  add(text: string): void {
    if (this.#isInText && !this.#isInGuide) this.#text += text;
  }

  take(): string {
    const text = this.#text;
    this.#text = '';
    if (!text.includes('_x')) return text;
    return text.replace(/_x([\da-fA-F]{4})_/g, (_match, code: string) =>
      String.fromCharCode(parseInt(code, 16)),
    );
  }
}

async function readPart(archive: OfficeArchive, part: string, listener: XmlListener) {
  const parser = createXmlParser(listener);
  for await (const { text } of archive.chunks(part)) parser.write(text);
  parser.end();
}

async function readRelationships(archive: OfficeArchive, owner: string) {
  const { dir, base } = path.posix.parse(owner);
  const found: { id: string; kind: string; part: string }[] = [];
  await readPart(archive, path.posix.join(dir, '_rels', `${base}.rels`), {
    open(name, { Id = '', Type = '', Target = '' }) {
      if (name !== 'Relationship') return;
      const part = path.posix.resolve('/', dir, Target).slice(1);
      found.push({ id: Id, kind: path.posix.basename(Type), part });
    },
  });
  return found;
}

async function readStrings(archive: OfficeArchive, part: string): Promise<string[]> {
  const strings: string[] = [];
  const collector = new TextCollector();
  await readPart(archive, part, {
    open: (name) => collector.enter(name, true),
    text: (text) => collector.add(text),
    close(name) {
      collector.enter(name, false);
      if (name === 'si') strings.push(collector.take());
    },
  });
  return strings;
}

async function readFormats(archive: OfficeArchive, part: string): Promise<Workbook['formats']> {
  const codes = new Map<string, string | undefined>();
  const formats: Workbook['formats'] = [];
  let isInCellStyles = false;
  await readPart(archive, part, {
    open(name, { numFmtId = '0', formatCode }) {
      if (name === 'cellXfs') isInCellStyles = true;
      else if (name === 'numFmt') codes.set(numFmtId, formatCode);
      else if (name === 'xf' && isInCellStyles)
        formats.push(codes.get(numFmtId) ?? Number(numFmtId));
    },
    close(name) {
      if (name === 'cellXfs') isInCellStyles = false;
    },
  });
  return formats;
}

export async function readWorkbook(archive: OfficeArchive): Promise<Workbook> {
  const roots = await readRelationships(archive, '');
  const main = roots.find(({ kind }) => kind === 'officeDocument')?.part ?? 'xl/workbook.xml';
  const related = await readRelationships(archive, main);
  const sheetParts = new Map(
    related.filter(({ kind }) => kind === 'worksheet').map(({ id, part }) => [id, part]),
  );
  const workbook: Workbook = { sheets: [], strings: [], formats: [], countsFrom1904: false };
  await readPart(archive, main, {
    open(name, attributes) {
      if (name === 'workbookPr')
        workbook.countsFrom1904 ||= /^(?:1|true)$/.test(attributes.date1904 ?? '');
      const [, id = ''] = Object.entries(attributes).find(([key]) => key.endsWith(':id')) ?? [];
      const part = name === 'sheet' ? sheetParts.get(id) : undefined;
      if (part) workbook.sheets.push({ name: attributes.name ?? '', part });
    },
  });
  const partOf = (wanted: string) =>
    related.find(({ kind, part }) => kind === wanted && archive.has(part))?.part;
  const [strings, styles] = [partOf('sharedStrings'), partOf('styles')];
  if (strings) workbook.strings = await readStrings(archive, strings);
  if (styles) workbook.formats = await readFormats(archive, styles);
  return workbook;
}
