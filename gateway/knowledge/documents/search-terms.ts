const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
/** Scripts that put no spaces between words. Each character is indexed, and sought in pairs. */
const UNSPACED = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]\p{M}*)/gu;
const UNSPACED_RUN = new RegExp(`${UNSPACED.source}+`, 'gu');
/** Lucene's English stop words, and those that only make a question or a tense. */
const STOP_WORDS = new Set(
  'a an and are as at be but by for if in into is it no not of on or such that the their then there these they this to was will with what which who when where why how do does did has have had were been can from than'.split(
    ' ',
  ),
);

/** What the index and a query both go through before SQLite's tokenizer. */
export function searchableText(text: string): string {
  return text.normalize('NFKC').replaceAll('ß', 'ss').replace(UNSPACED, ' $1 ');
}

function wordsOf(text: string): string[] {
  return searchableText(text).toLowerCase().match(WORD) ?? [];
}

/** A code such as RO-20221108 counts more with its parts side by side. */
function codesIn(query: string): string[] {
  const chunks = query.split(/\s+/).filter((chunk) => /\d{3}/.test(chunk));
  return chunks.map((chunk) => wordsOf(chunk).join(' '));
}

function pairsIn(run: string): string[] {
  const characters = wordsOf(run);
  if (characters.length === 1) return characters;
  return characters.slice(1).map((second, at) => `${characters[at]} ${second}`);
}

/**
 * Turns a stranger's text into an FTS5 query. Only runs of letters and digits get into it, each in
 * quotes, so nothing that was typed is syntax. Returns nothing if there is nothing to look for.
 */
export function matchExpression(query: string): string | undefined {
  const words = wordsOf(query.replace(UNSPACED, ' '));
  const telling = words.filter((word) => !STOP_WORDS.has(word));
  const quoted = query.match(/["“„][^"“”]+["”“]/g) ?? [];
  const terms = new Set([
    ...(telling.length > 0 ? telling : words),
    ...codesIn(query),
    ...(query.match(UNSPACED_RUN) ?? []).flatMap(pairsIn),
    ...quoted.map((phrase) => wordsOf(phrase).join(' ')),
  ]);
  terms.delete('');
  return terms.size > 0 ? [...terms].map((term) => `"${term}"`).join(' OR ') : undefined;
}
