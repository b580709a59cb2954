import { SURE } from './find-key.ts';
import { likeness, namesAQuantity, roleLikeness } from './names.ts';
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

/** How surely `from` is named after the type of `to`, or after `to` itself. */
export function nameLikeness(from: SurveyedColumn, to: SurveyedColumn): number {
  const ofType = likeness(from.name.stem, to.owner.name.stem);
  // Where two types have a key of one name, it belongs to the type that is named so too.
  return Math.max(ofType, 0.95 * likeness(from.name.stem, to.name.stem));
}

/** Small whole numbers lie inside any run of ids from 1, so there a match alone shows nothing. */
function valuesTell({ from, to }: Guess): number {
  const distinct = new Set(from.owner.valuesOf(from));
  if (distinct.size < FEWEST_TELLING_VALUES) return 0;
  if (
    from.property.type === 'text' &&
    [...distinct].some((value) => !/^[1-9]\d*$/.test(String(value)))
  )
    return 1;
  const keys = to.owner.spreadOf(to);
  const [least, most] = [Number(keys.least), Number(keys.most)];
  const span = most - least + 1;
  if (least >= 100 || span > 4 * keys.distinct)
    return from.name.marksIdentifier || distinct.size > 5 ? 1 : 0;
  const own = from.owner.spreadOf(from);
  const reach = (Number(own.most) - Number(own.least) + 1) / span;
  const coverage = own.distinct / keys.distinct;
  const fillsIt = coverage === 1 && keys.distinct >= (from.name.marksIdentifier ? 4 : 13);
  const spansIt = keys.distinct >= 30 && reach >= 0.95 && from.name.marksIdentifier;
  return fillsIt || spansIt ? 0.5 * reach : 0;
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
  if (share < SHARE_WHEN_NAMED) return undefined;
  if (!guess.toIsKey) return share >= SHARE_OTHERWISE ? judgeOtherTarget(guess) : undefined;

  const isOwnType = from.owner === to.owner;
  const named = nameLikeness(from, to);
  const isQuantity = from.property.type === 'integer' && namesAQuantity(from.name);
  // `order_number` beside `id` is a second name for the order, not a reference to another.
  const isAlias = isOwnType && from.owner.looksUnique([from]);
  if (isAlias || (isQuantity && likeness(from.name.stem, to.owner.name.stem) < 1)) return undefined;
  if (named >= SURE) {
    const score = (1 + named) * share - (isOwnType ? 0.2 : 0);
    return { score, reason: 'the names agree', needs: SHARE_WHEN_NAMED };
  }
  if (share < SHARE_OTHERWISE) return undefined;

  const needs = SHARE_OTHERWISE;
  const role = roleLikeness(from.name, to.owner.name, isOwnType);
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
