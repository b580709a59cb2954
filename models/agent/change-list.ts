import type { Change } from '../../gateway/contract/knowledge/changes.ts';
import type { Write } from './cues.ts';
import { folded } from './spans.ts';
import type { Clause } from './vocabulary.ts';

const VERBS: Partial<Record<Change['kind'], Write>> = {
  rename_property: 'rename',
  rename_type: 'rename',
  hide_property: 'hide',
  hide_type: 'hide',
  trim_values: 'trim',
  retype_property: 'convert',
  set_key: 'key',
  add_link: 'link',
  map_values: 'replace',
  fix_matching: 'set',
};
const UNDONE_VERB_COST = 4;
const OTHER_VERB_COST = 4;

const takesNameAway = ({ kind }: Change) => VERBS[kind] === 'rename' || VERBS[kind] === 'hide';

/** The table, and the column if there is one. */
function subjectOf(change: Change): string[] {
  if (!('type' in change)) return [];
  return 'property' in change ? [change.type, change.property] : [change.type];
}

function replaced(change: Change): string | undefined {
  if (change.kind !== 'map_values') return undefined;
  return JSON.stringify([subjectOf(change), change.mapping[0]?.from]);
}

function uses(change: Change, [type, property]: string[]): boolean {
  const text = JSON.stringify(change);
  return [type, property].every((name) => !name || text.includes(JSON.stringify(name)));
}

/**
 * The list with one more change, or nothing if it repeats or undoes another. Every line names things
 * as they are called now, so a change goes before any that takes away a name that it uses.
 */
export function withChange(earlier: Change[], change: Change): Change[] | undefined {
  const subject = subjectOf(change).join('\n');
  const clashes = (other: Change) =>
    JSON.stringify(other) === JSON.stringify(change) ||
    (replaced(other) !== undefined && replaced(other) === replaced(change)) ||
    (takesNameAway(other) && takesNameAway(change) && subjectOf(other).join('\n') === subject);
  if (earlier.some(clashes)) return undefined;
  const at = earlier.findIndex((other) => takesNameAway(other) && uses(change, subjectOf(other)));
  return earlier.toSpliced(at < 0 ? earlier.length : at, 0, change);
}

/** What a list loses for each kind of change that was asked for by name, and is not in it. */
export function undoneCost(changes: Change[], demanded: Write[]): number {
  const isUndone = (verb: Write) =>
    Object.values(VERBS).includes(verb) && !changes.some(({ kind }) => VERBS[kind] === verb);
  return UNDONE_VERB_COST * demanded.filter(isUndone).length;
}

/** In "hide A and rename B", it is not B that is hidden, nor the table of A. */
export function misplacedCost(change: Change, clauses: Clause[]): number {
  const [table, column] = subjectOf(change).map(folded);
  if (table === undefined) return 0;
  if (column === undefined) {
    const naming = clauses.filter(({ names }) => names.includes(table));
    return naming.some(({ namesColumn }) => !namesColumn) ? 0 : OTHER_VERB_COST;
  }
  if (takesNameAway(change) && !clauses.some(({ namesColumn }) => namesColumn))
    return OTHER_VERB_COST;
  const verbs = clauses.flatMap(({ names, writes }) => (names.includes(column) ? writes : []));
  return verbs.length === 0 || verbs.some((verb) => verb === VERBS[change.kind])
    ? 0
    : OTHER_VERB_COST;
}
