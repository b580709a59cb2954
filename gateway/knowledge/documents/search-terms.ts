const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu;
/** Scripts that put no spaces between words. Each character is indexed, and sought in pairs. */
const UNSPACED = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー]\p{M}*)/gu;
/** Lucene's English stop words. */
const STOP_WORDS = new Set(
  'a an and are as at be but by for if in into is it no not of on or such that the their then there these they this to was will with'.split(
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

/** A code such as RO-20221108, or two characters of an unspaced script, count more side by side. */
function phrasesIn(chunk: string): string[] {
  const words = wordsOf(chunk);
  if (chunk.search(UNSPACED) >= 0) return words.slice(1).map((word, at) => `${words[at]} ${word}`);
  return words.length > 1 && /\d/.test(chunk) ? [words.join(' ')] : [];
}

/**
 * Turns a stranger's text into an FTS5 query. Only runs of letters and digits get into it, each in
 * quotes, so nothing that was typed is syntax. Returns nothing if there is nothing to look for.
 */
export function matchExpression(query: string): string | undefined {
  const words = wordsOf(query);
  const telling = words.filter((word) => !STOP_WORDS.has(word));
  const quoted = query.match(/["“„][^"“”]+["”“]/g) ?? [];
  const terms = new Set([
    ...(telling.length > 0 ? telling : words),
    ...query.split(/\s+/).flatMap(phrasesIn),
    ...quoted.map((phrase) => wordsOf(phrase).join(' ')).filter(Boolean),
  ]);
  return terms.size > 0 ? [...terms].map((term) => `"${term}"`).join(' OR ') : undefined;
}
