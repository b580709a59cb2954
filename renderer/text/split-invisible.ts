/**
 * Characters that draw nothing, pass for a space or reorder their neighbours. Only the space, the
 * tab and line ends are left alone.
 */
const INVISIBLE = /((?![ \t\n]|\r\n)[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

export type Piece = { text: string } | { codePoint: string };

/** Cuts text into what a reader can see and the characters that they could not. */
export function splitInvisible(text: string): Piece[] {
  return text.split(INVISIBLE).flatMap((part, index): Piece[] => {
    if (index % 2 === 0) return part ? [{ text: part }] : [];
    const hex = (part.codePointAt(0) ?? 0).toString(16).toUpperCase();
    return [{ codePoint: `U+${hex.padStart(4, '0')}` }];
  });
}
