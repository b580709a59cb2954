import { extractFormFields, extractText, getDocumentProxy } from 'unpdf';
import { SallyportError } from '../../contract/errors.ts';
import { READING_LIMITS } from '../../contract/limits.ts';
import type { Passage } from './content.ts';
import { cutPassages } from './passages.ts';
import { damaged, ENCRYPTED, tooLarge, unreadable } from './refusal.ts';

/** Writes 1, 2, 3 and 7 as "1-3, 7". */
function listPages(pages: number[]): string {
  const ranges: [number, number][] = [];
  for (const page of pages) {
    const last = ranges.at(-1);
    if (last?.[1] === page - 1) last[1] = page;
    else ranges.push([page, page]);
  }
  return ranges.map(([from, to]) => (from === to ? from : `${from}-${to}`)).join(', ');
}

async function readPages(bytes: Buffer): Promise<string[]> {
  // At any other verbosity, PDF.js prints its warnings.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  try {
    if (pdf.numPages > READING_LIMITS.pages) {
      throw tooLarge(`it has ${pdf.numPages} pages`, String(READING_LIMITS.pages));
    }
    const { text: pages } = await extractText(pdf);
    // What was typed into a form is no part of the page's own text.
    for (const { name, value, pageNumber } of await extractFormFields(pdf)) {
      if (value && value !== 'Off' && pageNumber) pages[pageNumber - 1] += `\n${name}: ${value}`;
    }
    return pages;
  } finally {
    await pdf.loadingTask.destroy();
  }
}

export async function readPdf(bytes: Buffer): Promise<{ passages: Passage[]; notes: string[] }> {
  const pages = await readPages(bytes).catch((error: unknown) => {
    if (error instanceof SallyportError) throw error;
    if (!(error instanceof Error) || error.name !== 'PasswordException')
      throw damaged('PDF', error);
    throw unreadable(ENCRYPTED);
  });
  const byPage = pages.map((text, index) => cutPassages({ text, page: index + 1 }));
  const empty = byPage.flatMap((passages, index) => (passages.length === 0 ? index + 1 : []));
  if (empty.length === pages.length) {
    throw unreadable(
      'The PDF has no text layer, so it is probably scanned. Run OCR on it, and import the result.',
    );
  }
  const note = `These pages have no text, being empty or scanned, and cannot be searched: ${listPages(empty)}.`;
  return { passages: byPage.flat(), notes: empty.length > 0 ? [note] : [] };
}
