import { quoted } from '../engine/json-gbnf.ts';

const NUMERAL = /[0-9]+(?:[.,:/-][0-9]+)*/g;

/** One paragraph, whose only numbers are those in `evidence`: a model cannot count, or invent one. */
export function replyGbnf(evidence: string): string {
  const numerals = [...new Set(evidence.match(NUMERAL))].map(quoted);
  // Never two spaces running: a model that has no fact to give fills its budget with them.
  const words = String.raw`words ::= " " | " "? ([^0-9\x00-\x20] " "?)+`;
  if (numerals.length === 0) return `root ::= words\n${words}`;
  return [
    'root ::= words (numeral gap)* (numeral [.,:/-]?)?',
    `numeral ::= ${numerals.join(' | ')}`,
    // A lone point between two numerals would make a third.
    String.raw`gap ::= [.,:/-] words | [^0-9.,:/\x00-\x1f-] words?`,
    words,
  ].join('\n');
}

/** A reply has the value in it, and not merely as a part of another number. */
export function states(reply: string, value: string): boolean {
  const numerals = new Set(reply.match(NUMERAL));
  return reply.includes(value) && (value.match(NUMERAL) ?? []).every((one) => numerals.has(one));
}
