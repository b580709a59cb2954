/** The text in pieces, with the first place of each value marked. Overlapping places join. */
export function markValues(text: string, values: string[]): { text: string; marked: boolean }[] {
  const marks = new Uint8Array(text.length);
  for (const value of values) {
    // A value is whole words, so 45 is not the start of 450 if it also stands alone.
    const whole = new RegExp(`(?<![\\p{L}\\p{N}])${RegExp.escape(value)}(?![\\p{L}\\p{N}])`, 'u');
    const start = whole.exec(text)?.index ?? text.indexOf(value);
    if (start >= 0) marks.fill(1, start, start + value.length);
  }
  const pieces = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    while (marks[end] === marks[start]) end++;
    pieces.push({ text: text.slice(start, end), marked: marks[start] === 1 });
  }
  return pieces;
}
