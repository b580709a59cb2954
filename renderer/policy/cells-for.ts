import type { Cell } from '../../gateway/contract/json.ts';

const WORDS = new Map<string, Cell>([
  ['true', true],
  ['false', false],
  ['null', null],
]);

/**
 * Every value that a typed line can mean. `2024` may be a number or a branch's name, and a rule
 * that guessed wrong would silently match nothing.
 */
export function cellsFor(line: string): Cell[] {
  const other = /^-?\d+(\.\d+)?$/.test(line) ? Number(line) : WORDS.get(line);
  return other === undefined ? [line] : [line, other];
}
