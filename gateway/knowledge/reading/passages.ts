import { stripVTControlCharacters } from 'node:util';
import { READING_LIMITS } from '../../contract/limits.ts';
import type { Passage } from './content.ts';
import { normalizeText } from './text-file.ts';

/** Controls, soft hyphens, zero-width spaces and direction marks, which split or disguise words. */
const INVISIBLE = /(?![\n\t])[\p{Cc}\u00ad\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]/gu;

/**
 * Where to cut, best first. None lies beside a digit, as a number cut in two, or cut from its
 * label, would escape redaction.
 */
const BREAKS = [
  /\n\n(?![\d(+])/g,
  /(?<=[.!?])\s(?=\p{Lu}\p{Ll})|(?<=[。！？])/gu,
  /\n(?=\p{L}{3})/gu,
  /(?<=\p{L}{3}[,;]?)\s(?=\p{L}{3})/gu,
  /\n/g,
  /\s/g,
  /(?<=[^\ud800-\udbff])/g,
];

export function cleanText(raw: string): string {
  const lines = stripVTControlCharacters(raw).replace(/\r\n?|[\f\v\u2028\u2029]/g, '\n');
  const visible = normalizeText(lines.replace(INVISIBLE, ''));
  const trimmed = visible.split('\n').map((line) => line.trimEnd());
  return trimmed
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** The break nearest to an even share of what is left, so that no scrap is left over. */
function findCut(window: string, charsLeft: number): number {
  const { passageChars } = READING_LIMITS;
  const ideal = charsLeft / Math.ceil(charsLeft / passageChars);
  for (const pattern of BREAKS) {
    const cuts = Array.from(window.matchAll(pattern), ({ index }) => index);
    const usable = cuts.filter((cut) => cut >= ideal / 2);
    const [best] = usable.sort((a, b) => Math.abs(a - ideal) - Math.abs(b - ideal));
    if (best) return best;
  }
  return window.length;
}

/** Cuts one page or section into passages that an agent can be shown whole. */
export function cutPassages({ text: raw, ...place }: Passage): Passage[] {
  const { passageChars } = READING_LIMITS;
  const text = cleanText(raw);
  const passages: Passage[] = [];
  for (let start = 0; start < text.length;) {
    const window = text.slice(start, start + passageChars);
    const charsLeft = text.length - start;
    const length = charsLeft <= passageChars ? charsLeft : findCut(window, charsLeft);
    const piece = window.slice(0, length).trim();
    if (piece) passages.push({ text: piece, ...place });
    start += length;
  }
  return passages;
}
