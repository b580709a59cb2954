import { onceEach } from '../ontology/model.ts';
import { headerWords } from '../reading/header-words.ts';

export interface Name {
  /** Its words in the singular, less those that only say "identifier". */
  stem: string[];
  /** It has such a word, as `customer_id` and `OrderNo` do. */
  marksIdentifier: boolean;
}

export function wordSet(words: string): Set<string> {
  return new Set(words.split(' '));
}

const IDENTIFIER = wordSet(
  'id key code no num number nr nbr nummer numero fk pk sk ref reference uuid guid cd cod codigo identifier',
);
/** Codes that are named for what they are. */
const STANDARD_CODE = wordSet(
  'sku isbn ean upc gtin iata icao iso vin isin ticker slug username login',
);
const GLUED_IDENTIFIER = /^(.{3,}?)(id|key|code|nummer|number|num|nr|no|cd)$/;
const GLUED_WORD =
  /^(.{3,})(line|item|type|status|group|detail|count|qty|total|price|size|level|rank|year|date)$/;
const GLUED_RELATION = /^(.{3,}(?:ed|en|s))(by|to)$/;
const GLUED_BY_CHANCE = wordSet(
  'paid unpaid prepaid valid invalid void liquid solid hybrid rapid fluid turkey hockey monkey casino piano barcode postcode zipcode',
);
const TABLE_NOISE = wordSet(
  'tbl tb t dim fact dbo public stg raw lkp lookup master mst list export data table sheet',
);
const QUANTITY = wordSet(
  'qty quantity count amount amt total sum price cost fee salary age hour minute second duration length width height weight size level rank rating score mark star point stock unit percent pct rate priority capacity floor limit discount balance menge anzahl preis cantidad precio',
);
const ORDINAL = wordSet('year quarter month week day line sequence seq position version');
const IRREGULAR: Record<string, string> = { people: 'person', children: 'child', men: 'man' };

/** It need not be English, only the same for a word and its plural. */
function singular(word: string): string {
  if (Object.hasOwn(IRREGULAR, word)) return IRREGULAR[word] ?? word;
  if (word.length <= 3) return word;
  return word.replace(/ies$/, 'y').replace(/(?<=[sxh])es$|(?<![su])s$/, '');
}

/** Parts `orderlines` and `createdby`, so that neither passes for a longer form of its start. */
function stemsOf(word: string): string[] {
  const one = singular(word);
  return (GLUED_WORD.exec(one) ?? GLUED_RELATION.exec(one))?.slice(1) ?? [one];
}

function nameOf(words: string[]): Name {
  const split = words.flatMap((word) => {
    const glued =
      GLUED_BY_CHANCE.has(word) || IDENTIFIER.has(word) ? null : GLUED_IDENTIFIER.exec(word);
    return glued ? glued.slice(1) : word;
  });
  // "Number of rooms" is a count.
  const counts =
    /^(?:num|number|no|nr|nbr)$/.test(split[0] ?? '') && /^of$|s$/.test(split[1] ?? '');
  const stem = split
    .filter((word) => !IDENTIFIER.has(word) && !/^\d+$/.test(word))
    .flatMap(stemsOf);
  return {
    stem: counts ? [...stem, 'count'] : stem,
    marksIdentifier:
      !counts && split.some((word) => IDENTIFIER.has(word) || STANDARD_CODE.has(word)),
  };
}

/** Leaves out a workbook's or a schema's name, and marks such as `tbl` and `dim`. */
export function typeName(name: string): Name {
  const words = headerWords(name.split('.').at(-1) ?? name).filter((word) => !/^\d+$/.test(word));
  const telling = words.filter((word) => !TABLE_NOISE.has(word));
  const all = (telling.length > 0 ? telling : words).flatMap(stemsOf);
  const stem = all.filter((word) => !IDENTIFIER.has(word));
  return { stem: stem.length > 0 ? stem : all, marksIdentifier: false };
}

/** Leaves out a short prefix that all of a type's columns share, as in `o_orderkey`, `o_custkey`. */
export function columnNames(names: string[]): Name[] {
  const words = names.map(headerWords);
  const prefix = words[0]?.[0] ?? '';
  const isShared = words.length > 1 && words.every((each) => each.length > 1 && each[0] === prefix);
  const isPrefixed = isShared && prefix.length <= 4 && !IDENTIFIER.has(prefix);
  return words.map((each) => {
    const short = nameOf(isPrefixed ? each.slice(1) : each);
    return short.stem.length > 0 ? short : nameOf(each);
  });
}

export function namesAQuantity({ stem, marksIdentifier }: Name): boolean {
  return !marksIdentifier && stem.some((word) => QUANTITY.has(word) || ORDINAL.has(word));
}

/** A number that counts off periods or lines, and so may be part of a key. */
export function namesAnOrdinal({ stem }: Name): boolean {
  return ORDINAL.has(stem.at(-1) ?? '');
}

/** As `cust` is of `customer`, `dept` of `department`, and `kunde` of `kunden`. */
function isShortFor(short: string, long: string): boolean {
  if (short.length < 3 || short.length >= long.length) return false;
  if (long.startsWith(short)) return true;
  const dropsVowels = /[^aeiou]{2}$/.test(short) && /^[a-z]{3,5}$/.test(short);
  return dropsVowels && new RegExp(`^${[...short].join('.*?')}`).test(long.slice(0, 20));
}

function wordLikeness(a = '', b = ''): number {
  if (a.replace(/(?:ie|e|y)$/, '') === b.replace(/(?:ie|e|y)$/, '') && a !== '') return 1;
  if (isShortFor(a, b) || isShortFor(b, a)) return 0.85;
  // The same word with another ending, as in `cliente` and `clienti`, or `shipping` and `shipper`.
  const shared = Math.max(5, Math.max(a.length, b.length) - 3);
  return a.length >= shared && a.slice(0, shared) === b.slice(0, shared) ? 0.75 : 0;
}

function endsAlike(longer: string[], shorter: string[]): number {
  const offset = longer.length - shorter.length;
  return Math.min(...shorter.map((word, at) => wordLikeness(longer[offset + at], word)));
}

const gluedOf = onceEach((stem: string[]) => stem.join(''));

/** From 0 to 1: how surely a column with the first stem is named after the second. */
export function likeness(column: string[], target: string[]): number {
  if (column.length === 0 || target.length === 0) return 0;
  const [glued, gluedTarget] = [gluedOf(column), gluedOf(target)];
  if (glued === gluedTarget) return 1;
  const ending = gluedTarget.length > 3 && glued.endsWith(gluedTarget) ? 0.7 : 0;
  // Every column is tried against every table, and each test below needs words that start alike.
  if (!column.some((a) => target.some((b) => a[0] === b[0]))) return ending;
  const initials = target.map((word) => word[0]).join('');
  const anyWord = Math.max(...column.flatMap((a) => target.map((b) => wordLikeness(a, b))));
  return Math.max(
    column.length === target.length ? endsAlike(column, target) : 0,
    // `billing_customer` for `customer`, and `type` for `media_type`.
    column.length > target.length ? 0.9 * endsAlike(column, target) : 0,
    column.length < target.length ? 0.8 * endsAlike(target, column) : 0,
    ending,
    initials.length > 1 && column.at(-1) === initials ? 0.7 : 0,
    0.55 * anyWord,
  );
}
