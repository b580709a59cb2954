import { findSensitive, replaceSpans } from '../../formats/sensitive-text.ts';

/** Replaces contact details and card, bank and identity numbers with a marker of their kind. */
export function redact(text: string): { text: string; count: number } {
  const spans = findSensitive(text);
  return {
    text: replaceSpans(text, spans, ({ kind }) => `[redacted ${kind}]`),
    count: spans.length,
  };
}
