import { PageSizes, PDFDocument, StandardFonts, type PDFFont } from '@cantoo/pdf-lib';
import { findingRows, machineFacts } from '../formats/describe-acceptance.ts';
import {
  exposureFacts,
  omittedNote,
  sessionFacts,
  timelineRows,
  verdictOf,
  type Fact,
} from './report-words.ts';
import type { CheckedFile } from './report.ts';

interface Cell {
  text: string;
  x: number;
  width: number;
  bold?: boolean;
}

const [PAGE_WIDTH, PAGE_HEIGHT] = PageSizes.A4;
const MARGIN = 48;
const WIDTH = PAGE_WIDTH - 2 * MARGIN;
const BODY_SIZE = 9;
const LINE_SPACING = 1.35;

/** A PDF's built-in fonts know Western European letters alone. Others are given by number. */
function printable(text: string, known: Set<number>): string {
  return text.replace(/[^ -~]/gu, (character) => {
    const code = character.codePointAt(0) ?? 0;
    const isVisible = known.has(code) && !/\p{C}/u.test(character);
    return isVisible ? character : `<U+${code.toString(16).toUpperCase().padStart(4, '0')}>`;
  });
}

function wrap(text: string, font: PDFFont, size: number, width: number): string[] {
  // A word is cut into pieces that fit even if they are all of the widest letter.
  const pieces = text.match(/\S+\s*/g)?.flatMap((word) => {
    if (font.widthOfTextAtSize(word, size) <= width) return [word];
    return word.match(new RegExp(`.{1,${Math.floor(width / size)}}`, 'g')) ?? [];
  });
  const lines = [''];
  for (const piece of pieces ?? []) {
    const joined = lines.at(-1) + piece;
    if (font.widthOfTextAtSize(joined.trimEnd(), size) <= width) lines[lines.length - 1] = joined;
    else lines.push(piece);
  }
  return lines;
}

function createWriter(pdf: PDFDocument) {
  const plain = pdf.embedStandardFont(StandardFonts.Helvetica);
  const strong = pdf.embedStandardFont(StandardFonts.HelveticaBold);
  const known = new Set(plain.getCharacterSet());
  let y = 0;

  function newPage(): void {
    const footer = { x: MARGIN, y: MARGIN / 2, size: BODY_SIZE - 1, font: plain };
    pdf.addPage(PageSizes.A4).drawText(`Page ${pdf.getPageCount()}`, footer);
    y = PAGE_HEIGHT - MARGIN;
  }

  function row(cells: Cell[], size = BODY_SIZE): void {
    const wrapped = cells.map(({ text, x, width, bold }) => {
      const font = bold ? strong : plain;
      return { x: MARGIN + x, font, lines: wrap(printable(text, known), font, size, width) };
    });
    const height = Math.max(...wrapped.map(({ lines }) => lines.length));
    for (let line = 0; line < height; line += 1) {
      if (y - size < MARGIN) newPage();
      y -= size * LINE_SPACING;
      const page = pdf.getPage(pdf.getPageCount() - 1);
      for (const { x, font, lines } of wrapped)
        page.drawText(lines[line] ?? '', { x, y, size, font });
    }
    y -= 3;
  }

  /** The last column takes the width that `widths` leaves. */
  function table(rows: string[][], widths: number[], boldColumns = 0): void {
    const starts = [0, ...widths].map((_, index) =>
      widths.slice(0, index).reduce((a, b) => a + b, 0),
    );
    for (const texts of rows) {
      const cells = starts.map((x, index) => {
        const width = (widths[index] ?? WIDTH - x) - 6;
        return { text: texts[index] ?? '', x, width, bold: index < boldColumns };
      });
      row(cells);
    }
  }

  function heading(text: string, size = 12): void {
    y -= size;
    if (y < 2 * MARGIN) newPage();
    row([{ text, x: 0, width: WIDTH, bold: true }], size);
  }

  return { newPage, table, heading };
}

function fileFacts({ name, report }: CheckedFile, nowMs: number): Fact[] {
  const { workspace, fingerprint, size, checkpoint } = report;
  const facts: Fact[] = [
    ['File', name],
    ['Checked', new Date(nowMs).toISOString()],
  ];
  if (!workspace || !fingerprint) return facts;
  const root = checkpoint?.split('\n')[2];
  return [
    ...facts,
    ['Workspace', workspace],
    ['Signing key', fingerprint],
    ...(root ? [['Checkpoint', `${size} events, root ${root}`] satisfies Fact] : []),
  ];
}

/** The report of each file, each starting on a new page. */
export async function reportPdf(files: CheckedFile[], nowMs: number): Promise<Uint8Array> {
  const pdf = await PDFDocument.create({ updateMetadata: false });
  pdf.setTitle('Sallyport verification report');
  const { newPage, table, heading } = createWriter(pdf);

  function section(title: string, rows: string[][], widths: number[], boldColumns?: number): void {
    if (rows.length === 0) return;
    heading(title);
    table(rows, widths, boldColumns);
  }

  for (const file of files) {
    const { report } = file;
    newPage();
    heading(`Sallyport ${report.kind}: ${report.verified ? 'verified' : 'NOT VERIFIED'}`, 18);
    table([[verdictOf(report)]], []);
    section('What was checked', fileFacts(file, nowMs), [110], 1);
    const checks = report.checks.map(({ ok, title, detail }) => [
      ok ? 'Passed' : 'FAILED',
      title,
      detail,
    ]);
    section('Checks', checks, [50, 160], 2);
    // What an unverified file says has no place in a document that will be filed.
    if (!report.verified) continue;
    if (report.acceptance) {
      section('The machine', machineFacts(report.acceptance), [110], 1);
      section('What the doctor found', findingRows(report.acceptance), [50, 110], 2);
    }
    const { session, exposure = session, notes = [] } = report;
    section(
      'Worth asking about',
      notes.map((note) => [note]),
      [],
    );
    section('Session', session ? sessionFacts(session) : [], [110], 1);
    section('What agents saw and did', exposure ? exposureFacts(exposure) : [], [110], 1);
    section('Timeline', timelineRows(report), [46, 120, 80]);
    table([[omittedNote(report) ?? '']], []);
  }
  return pdf.save();
}
