import { onceEach } from '../ontology/model.ts';
import { holdsQuantities, SURE } from './find-key.ts';
import { likeness, namesAnOrdinal } from './names.ts';
import { roleLikeness } from './roles.ts';
import type { SurveyedColumn } from './surveyed-type.ts';

/** Real exports have a few orphans, which a link that is plainly named may carry. */
export const SHARE_WHEN_NAMED = 0.7;
export const SHARE_OTHERWISE = 0.95;
/** A likeness that is worth something beside other evidence. */
const HINT = 0.4;
const FEWEST_TELLING_VALUES = 3;

export interface Guess {
  from: SurveyedColumn;
  to: SurveyedColumn;
  toIsKey: boolean;
  /** The share of the sampled values of `from` that `to` holds. */
  share: number;
}

export interface Verdict {
  score: number;
  reason: string;
  /** The share of all values that must be found. */
  needs: number;
}

const distinctValues = onceEach((column: SurveyedColumn) => [
  ...new Set(column.owner.valuesOf(column)),
]);

/** How surely `from` is named after the type of `to`, or after `to` itself. */
export function nameLikeness(from: SurveyedColumn, to: SurveyedColumn): number {
  const { stem } = from.name;
  const target = to.owner.name.stem;
  // `status_id` on `tickets` is short for `ticket_status_id`.
  const own = from.owner.name.stem;
  const isInFull =
    stem.length > 0 &&
    own.length + stem.length === target.length &&
    likeness([...own, ...stem], target) === 1;
  // Where two types have a key of one name, it belongs to the type that is named so too.
  return Math.max(likeness(stem, target), isInFull ? 0.97 : 0, 0.95 * likeness(stem, to.name.stem));
}

/**
 * From 0 to 1: how much it says that the values are found. Small whole numbers lie inside any run
 * of ids from 1, so there they must also fill the run, or reach from one end of it to the other.
 */
function valuesTell({ from, to }: Guess): number {
  const values = distinctValues(from);
  if (values.length < FEWEST_TELLING_VALUES) return 0;
  const isCode = (value: unknown) => !/^(?:[1-9]\d*|.)$/.test(String(value));
  if (from.property.type === 'text' && values.some(isCode)) return 1;

  const { marksIdentifier } = from.name;
  const [own, keys] = [from.owner.spreadOf(from), to.owner.spreadOf(to)];
  if (own.most > keys.most) return 0;
  const reach = (own.most - own.least + 1) / (keys.most - keys.least + 1);
  const hasEnough = marksIdentifier || values.length > 5;
  if (hasEnough && keys.least >= 100 && reach >= 0.5) return 0.6 + 0.4 * reach;
  const hasGaps = keys.distinct < keys.most - keys.least + 1;
  if (hasEnough && hasGaps && to.owner.densityOf(to, own) < 0.25) return 1;
  const fillsIt = own.distinct === keys.distinct && keys.distinct >= (marksIdentifier ? 4 : 13);
  const spansIt = reach >= 0.95 && keys.distinct > (marksIdentifier ? 30 : 100);
  return fillsIt || spansIt ? 0.5 * reach : 0;
}

function isFlag(column: SurveyedColumn): boolean {
  const values = distinctValues(column);
  return !column.name.marksIdentifier && values.every((value) => value === 0 || value === 1);
}

/** A unique column that is not the key is a target only for a column that plainly names it. */
function judgeOtherTarget({ from, to }: Guess): Verdict | undefined {
  const namesType = likeness(from.name.stem, to.owner.name.stem) >= SURE;
  const sharesCode =
    from.name.marksIdentifier &&
    to.name.marksIdentifier &&
    likeness(from.name.stem, to.name.stem) === 1;
  const isPostal = /^(?:post|zip)/.test(from.name.stem.at(-1) ?? '');
  const mayBeCode = to.property.type === 'text' || to.name.marksIdentifier;
  if (from.owner === to.owner || !mayBeCode || !(namesType || (sharesCode && !isPostal)))
    return undefined;
  return { score: 0.9, reason: 'the names agree', needs: SHARE_OTHERWISE };
}

/** Weighs names and values. Of the verdicts on one column, the highest score wins. */
export function judgeLink(guess: Guess): Verdict | undefined {
  const { from, to, share } = guess;
  if (!guess.toIsKey) return share >= SHARE_OTHERWISE ? judgeOtherTarget(guess) : undefined;

  const isOwnType = from.owner === to.owner;
  const named = nameLikeness(from, to);
  // `order_number` beside `id` is a second name for the order, not a reference to another.
  const isAlias = isOwnType && from.owner.looksUnique([from]);
  const isQuantity = holdsQuantities(from) && (isOwnType || named < 0.95);
  if (isAlias || isQuantity || isFlag(from)) return undefined;
  if (named >= SURE) {
    const score = (1 + named) * share - (isOwnType ? 0.2 : 0);
    return { score, reason: 'the names agree', needs: SHARE_WHEN_NAMED };
  }
  const namesItsOwnType = likeness(from.name.stem, from.owner.name.stem) === 1;
  if (share < SHARE_OTHERWISE || namesItsOwnType || namesAnOrdinal(from.name)) return undefined;

  const needs = SHARE_OTHERWISE;
  const role = roleLikeness(from, to.owner);
  const told = valuesTell(guess);
  if (role > 0)
    return { score: role + told, reason: 'its name is a role that this type can fill', needs };
  const isReference =
    from.name.marksIdentifier || /^(?:via|by|to|from|at)$/.test(from.name.stem.at(-1) ?? '');
  const isSameThing = from.name.stem.at(-1) === 'type' || from.name.stem.at(-1) === 'status';
  if (named >= HINT && (told > 0 || (isReference && !isSameThing && coverageOf(guess) >= 0.5))) {
    return { score: named + told, reason: 'the names are alike and the values fit', needs };
  }
  if (told === 0 || (isOwnType && told < 1)) return undefined;
  return { score: told, reason: 'the values fit too well for chance', needs };
}

function coverageOf({ from, to }: Guess): number {
  return from.owner.spreadOf(from).distinct / to.owner.objects;
}
