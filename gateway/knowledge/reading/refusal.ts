import { SallyportError } from '../../contract/errors.ts';
import { READING_LIMITS } from '../../contract/limits.ts';

export const ENCRYPTED = 'The file is encrypted. Save a copy with no password, and import that.';
export const NO_RECORDS = 'The file is empty: it holds no records. Export it again.';

/** The cause reaches agents, so it may name a line or a column but never a value. */
export function unreadable(cause: string, error?: unknown): SallyportError {
  return new SallyportError('unreadable_file', cause, { cause: error });
}

export function damaged(kind: string, error: unknown): SallyportError {
  const cause = `The file is damaged, cut short or not really ${kind}. Open it and save it again.`;
  return unreadable(cause, error);
}

export function tooLarge(what: string, limit: string): SallyportError {
  const message = `The file is too large: ${what}, and the limit is ${limit}. Split it, and import the parts.`;
  return new SallyportError('too_large', message);
}

export function megabytes(sizeBytes: number): string {
  return `${Math.ceil(sizeBytes / 2 ** 20)} MB`;
}

export function checkCellCount(cells: number): void {
  if (cells > READING_LIMITS.cells) {
    throw tooLarge(`it spans ${cells} cells, empty ones included`, String(READING_LIMITS.cells));
  }
}
