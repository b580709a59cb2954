import { holdsIdentifiers, SURE } from './find-key.ts';
import {
  type Guess,
  judgeLink,
  nameLikeness,
  SHARE_OTHERWISE,
  SHARE_WHEN_NAMED,
} from './judge-link.ts';
import { likeness } from './names.ts';
import type { SurveyedColumn, SurveyedType } from './surveyed-type.ts';

const PROBED_VALUES = 300;
/** Scores this close are a tie, and a guess between them would be wrong half the time. */
const TIE = 0.005;

export type Keys = Map<SurveyedType, SurveyedColumn[]>;

export interface FoundLink {
  from: SurveyedColumn[];
  to: SurveyedColumn[];
  reason: string;
  filled: number;
  matched: number;
}

function isSoleKey(column: SurveyedColumn, keys: Keys): boolean {
  const key = keys.get(column.owner);
  return key?.length === 1 && key[0] === column;
}

/** Two types with one key are linked from the one that extends to the one that it is named for. */
function mayExtend(from: SurveyedColumn, to: SurveyedColumn): boolean {
  if (from.owner === to.owner || nameLikeness(from, to) < SURE) return false;
  const theirs = likeness(from.name.stem, to.owner.name.stem);
  const own = likeness(from.name.stem, from.owner.name.stem);
  if (Math.max(theirs, own) >= SURE) return theirs > own;
  return from.owner.objects < to.owner.objects;
}

function probeOf(column: SurveyedColumn): string[] {
  const values = column.owner.valuesOf(column);
  const stride = Math.ceil(values.length / PROBED_VALUES);
  return values.filter((_value, at) => at % stride === 0).map(String);
}

/** Gives 0 as soon as too many are missing for any link. */
function shareHeld(probe: string[], held: Set<string>): number {
  const mostMissing = probe.length * (1 - SHARE_WHEN_NAMED);
  let missing = 0;
  for (const value of probe) {
    if (!held.has(value) && ++missing > mostMissing) return 0;
  }
  return probe.length > 0 ? 1 - missing / probe.length : 0;
}

/** Each possible target is read once, for the sampled values of all other columns together. */
function guessLinks(keys: Keys): Guess[] {
  const columns = [...keys.keys()].flatMap((type) => type.columns).filter(holdsIdentifiers);
  const probes = new Map(columns.map((column) => [column, probeOf(column)]));
  const soleKeys = new Set(columns.filter((column) => isSoleKey(column, keys)));
  return columns.flatMap((to) => {
    const toIsKey = soleKeys.has(to);
    if (!toIsKey && !to.owner.looksUnique([to])) return [];
    const sources = columns.filter(
      (from) =>
        from !== to &&
        (toIsKey || nameLikeness(from, to) >= SURE) &&
        (!soleKeys.has(from) || (toIsKey && mayExtend(from, to))),
    );
    if (sources.length === 0) return [];
    const held = to.owner.findValues(
      to,
      () => new Set(sources.flatMap((from) => probes.get(from) ?? [])),
    );
    return sources.flatMap((from) => {
      const share = shareHeld(probes.get(from) ?? [], held);
      return share > 0 ? { from, to, toIsKey, share } : [];
    });
  });
}

function bestLink(guesses: Guess[]): FoundLink[] {
  const judged = guesses.flatMap((guess) => {
    const verdict = judgeLink(guess);
    return verdict ? { ...guess, ...verdict } : [];
  });
  // A type that only extends another is no rival to it.
  const extendsAnother = ({ to, toIsKey }: Guess) =>
    toIsKey && judged.some((other) => other.toIsKey && mayExtend(to, other.to));
  const ranked = judged.toSorted((a, b) => b.score - a.score).values();
  const [best, second] = ranked.filter((guess) => !extendsAnother(guess)).take(2);
  if (
    !best ||
    (second && best.score - second.score < TIE && nameLikeness(best.from, best.to) < SURE)
  )
    return [];
  const { from, to, needs, reason } = best;
  if (!best.toIsKey && !to.owner.isUnique([to])) return [];
  const { filled, matched } = from.owner.countMatches([from], [to]);
  return matched >= filled * needs ? [{ from: [from], to: [to], reason, filled, matched }] : [];
}

/** The sets of columns named like a key's parts: plainly, or all with one role, as in `from_…`. */
function namedLike(type: SurveyedType, key: SurveyedColumn[]): SurveyedColumn[][] {
  const alike = key.map((part) =>
    type.columns
      .filter(({ property }) => property.type === part.property.type)
      .filter(({ name }) => likeness(name.stem, part.name.stem) >= 0.8)
      .map((column) => ({
        column,
        role: column.name.stem.slice(0, -part.name.stem.length).join(),
      })),
  );
  const roles = new Set(alike.flat().map(({ role }) => role));
  const inOneRole = [...roles]
    .map((role) => alike.flatMap((each) => each.find((one) => one.role === role)?.column ?? []))
    .filter((columns) => columns.length === key.length);
  const firsts = alike.flatMap(([first]) => first?.column ?? []);
  return inOneRole.length > 0 ? inOneRole : [firsts];
}

function compositeLink(from: SurveyedColumn[], to: SurveyedColumn[], keys: Keys): FoundLink[] {
  const [type, target] = [from[0]?.owner, to[0]?.owner];
  const isTheKey = from.every((column) => to.includes(column));
  if (!type || !target || isTheKey || new Set(from).size < to.length) return [];
  const ownKey = keys.get(type) ?? [];
  const isOwnKey = ownKey.length === from.length && from.every((column) => ownKey.includes(column));
  if (isOwnKey && type.objects >= target.objects) return [];
  const { filled, matched } = type.countMatches(from, to);
  if (filled === 0 || matched < filled * SHARE_OTHERWISE) return [];
  return [{ from, to, reason: 'it has every part of the key', filled, matched }];
}

export function findLinks(keys: Keys): FoundLink[] {
  const compositeKeys = [...keys.values()].filter((key) => key.length > 1);
  const possible = [...keys.keys()].flatMap((type) =>
    compositeKeys.flatMap((key) =>
      namedLike(type, key).flatMap((from) => compositeLink(from, key, keys)),
    ),
  );
  // A link to a part of a longer key is already there, by way of that key's type.
  const isWithin = (link: FoundLink, longer: FoundLink) =>
    link.from.length < longer.from.length &&
    link.from.every((column) => longer.from.includes(column)) &&
    possible.some(({ from, to }) => from[0]?.owner === longer.to[0]?.owner && to === link.to);
  const composites = possible.filter((link) => !possible.some((other) => isWithin(link, other)));
  const byColumn = Map.groupBy(guessLinks(keys), ({ from }) => from);
  const singles = [...byColumn.values()].flatMap((guesses) => bestLink(guesses));

  // A name copied beside a reference, or a part of a composite one, adds no relation of its own.
  function isImplied({ from: [from], to: [to] }: FoundLink): boolean {
    if (!from || !to) return true;
    const isPart = composites.some((link) => link.from.includes(from));
    const isCopy = singles.some(
      ({ from: [sibling], to: [key] }) =>
        sibling?.owner === from.owner && key?.owner === to.owner && isSoleKey(key, keys),
    );
    return isPart || (isCopy && !isSoleKey(to, keys));
  }
  return [...singles.filter((link) => !isImplied(link)), ...composites];
}
