import { SallyportError } from '../../contract/errors.ts';

/** The cause reaches agents, so it may name a line or a column but never a value. */
export function unreadable(cause: string, error?: unknown): SallyportError {
  return new SallyportError('unreadable_file', cause, { cause: error });
}

export function tooLarge(what: string, limit: string): SallyportError {
  const message = `The file is too large: ${what}, and the limit is ${limit}. Split it, and import the parts.`;
  return new SallyportError('too_large', message);
}

export function megabytes(sizeBytes: number): string {
  return `${Math.ceil(sizeBytes / 2 ** 20)} MB`;
}
