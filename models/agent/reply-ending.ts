import { isJsonObject, type Json, type JsonObject } from '../../gateway/contract/json.ts';
import { resultOf, type Answer } from './gate.ts';
import { leftOutOf } from './mentions.ts';
import { states } from './reply-gbnf.ts';
import { show, showName } from './show-answer.ts';
import type { Vocabulary } from './vocabulary.ts';

const VALUE_CHARS = 80;

const textOf = (value: Json | undefined) => (typeof value === 'string' ? value : show(value));
const isShort = (value: Json | undefined) => value !== null && textOf(value).length <= VALUE_CHARS;

/** What names the first row of a ranking, and what it was ranked by. */
function leadingCells(row: JsonObject, { sort, groupBy }: JsonObject) {
  if (!Array.isArray(sort)) return [];
  const rankedBy = sort.filter(isJsonObject).map(({ by }) => by);
  const cells = Object.entries(row).filter(([, value]) => isShort(value));
  const label = cells.find(([, value]) => typeof value === 'string');
  return cells.filter((cell) => groupBy || cell === label || rankedBy.includes(cell[0]));
}

/** "None" is as often the wrong column as the right answer. */
function noMatch({ where }: JsonObject): string {
  const names = (Array.isArray(where) ? where : []).flatMap((condition) =>
    isJsonObject(condition) && typeof condition.property === 'string'
      ? showName(condition.property)
      : [],
  );
  return names.length > 0
    ? ` No row matched the filter on ${[...new Set(names)].join(' and ')}.`
    : '';
}

/**
 * What a reply must not leave out of a query's answer: its one value, who leads a ranking, or that
 * there were many rows. A small model gives any cell that it saw as if it were the whole answer.
 */
function resultEnding(reply: string, answer: Answer, query: JsonObject): string {
  const { columns, rows, total } = resultOf(answer) ?? {};
  if (!Array.isArray(columns) || !Array.isArray(rows)) return '';
  if (!isJsonObject(rows[0])) return noMatch(query);
  if (rows.length === 1 && rows[0].count === 0 && noMatch(query)) return noMatch(query);
  const isQuotable = 'status' in answer && !answer.release?.untrusted;
  const [value, ...others] = Object.values(rows[0]);
  if (isQuotable && rows.length === 1 && others.length === 0 && isShort(value))
    return states(reply, textOf(value)) ? '' : ` The result is ${textOf(value)}.`;

  const leading = isQuotable ? leadingCells(rows[0], query) : [];
  if (leading.length > 0) {
    if (leading.every(([, cell]) => states(reply, textOf(cell)))) return '';
    const cells = leading.map(([name, cell]) => `${showName(name)} ${textOf(cell)}`);
    return ` The first row has ${cells.join(', ')}.`;
  }
  if (typeof total !== 'number' || total < 2) return '';
  const seen = rows.length < total ? `, and the model saw ${rows.length} of them` : '';
  return !seen && states(reply, String(total)) ? '' : ` The query found ${total} rows${seen}.`;
}

/** A number or a value that the query dropped makes it the answer to another question. */
function unusedEnding({ mentions, values }: Vocabulary, query: JsonObject): string {
  const unused = leftOutOf(mentions, values, query)
    .filter(({ kind }) => kind === 'number' || kind === 'value')
    .map(({ text }) => `"${text}"`);
  return unused.length > 0
    ? ` The query did not use ${unused.join(' or ')} from your message.`
    : '';
}

interface Turn {
  words: Vocabulary;
  isNewMessage: boolean;
  answers: Answer[];
  lastInput: JsonObject;
}

/** What Sallyport adds to a reply, so that a wrong one does not look right. */
export function replyEnding(
  reply: string,
  { words, isNewMessage, answers, lastInput }: Turn,
): string {
  const last = answers.at(-1);
  if (!last)
    return isNewMessage && words.cues.onlyAsks ? ' Nothing was looked up for this answer.' : '';
  const isSoleQuery = isNewMessage && answers.length === 1 && resultOf(last)?.rows !== undefined;
  return resultEnding(reply, last, lastInput) + (isSoleQuery ? unusedEnding(words, lastInput) : '');
}
