/** Every sentence of a syntax with its value and cost: the slow, obvious way to search it. */
export function sentences(syntax, text = '', cost = 0) {
  return syntax.flatMap((piece) => {
    if (!('text' in piece))
      return [{ text, cost: cost + (piece.cost ?? 0), value: piece.end ?? piece.open }];
    return sentences(piece.next(), text + piece.text, cost + (piece.cost ?? 0));
  });
}

/** What a text means in a syntax, if anything. An open sentence takes any ending. */
export function meanings(syntax, text) {
  return syntax.flatMap((piece) => {
    if ('open' in piece) return [piece.open];
    if ('end' in piece) return text === '' ? [piece.end] : [];
    return text.startsWith(piece.text) ? meanings(piece.next(), text.slice(piece.text.length)) : [];
  });
}

/** The least that a text costs in a syntax. */
export function costOf(syntax, text) {
  const costs = syntax.map((piece) => {
    if (!('text' in piece)) return text === '' ? (piece.cost ?? 0) : Infinity;
    if (!text.startsWith(piece.text)) return Infinity;
    return (piece.cost ?? 0) + costOf(piece.next(), text.slice(piece.text.length));
  });
  return Math.min(...costs);
}
