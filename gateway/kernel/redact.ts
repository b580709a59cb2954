import { findSensitive } from '../formats/sensitive-text.ts';

/** Replaces contact details and card, bank and identity numbers with a marker of their kind. */
export function redact(text: string): { text: string; count: number } {
  const spans = findSensitive(text);
  let redacted = '';
  let position = 0;
  for (const { kind, start, end } of spans) {
    redacted += `${text.slice(position, start)}[redacted ${kind}]`;
    position = end;
  }
  return { text: redacted + text.slice(position), count: spans.length };
}
