const SPAN_WORDS = 6;

/** A decimal, a date or a negative number is one word. */
export function wordsOf(text: string): RegExpExecArray[] {
  return [
    ...text.matchAll(/(?:(?<!\S)-)?\p{N}+(?:[.,:/-]\p{N}+)*(?![\p{L}_])|[\p{L}\p{M}\p{N}_]+/gu),
  ];
}

/** Every short run of words in a text, and whatever it puts in quotes. */
export function spansOf(text: string): string[] {
  const spans = new Set<string>();
  for (const line of text.split('\n')) {
    const words = wordsOf(line);
    for (const [index, first] of words.entries()) {
      for (const last of words.slice(index, index + SPAN_WORDS)) {
        const span = line.slice(first.index, last.index + last[0].length);
        if (!/["“”`]|[,;:.!?] /.test(span)) spans.add(span);
      }
    }
    for (const [quoted] of line.matchAll(/"[^"]+"|“[^”]+”|`[^`]+`|(?<!\S)'[^']+'/g)) {
      spans.add(quoted.slice(1, -1));
    }
  }
  return [...spans];
}

/** Case, spacing and a plural do not tell two names apart. */
export function folded(name: string): string {
  return name
    .toLowerCase()
    .replace(/[\s_]/g, '')
    .replace(/(?:ies|ys?|(?<=ss|us|x|[cs]h)es|(?<![su])s)$/, '');
}

/** "1,000" is a thousand only in a request that is known to be English. */
export function numberIn(span: string, isEnglish: boolean): number | undefined {
  const isGrouped = isEnglish && /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(span);
  return isGrouped || /^-?\d+(\.\d+)?$/.test(span) ? Number(span.replaceAll(',', '')) : undefined;
}

/** The words that a name is made of: `UnitsInStock` and `units_in_stock` have the same three. */
export function partsOf(name: string): string[] {
  return name.match(/\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})/gu) ?? [];
}

/** Alike for "composed" and "Composer", or "shipped" and "Ship". */
export function stemOf(word: string): string {
  const singular = folded(word);
  return singular.replace(/(?<=...)(?:ing|ed|er|e)$/, '').replace(/(.)\1$/, '$1');
}
