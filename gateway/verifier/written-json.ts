import { isJsonObject, type JsonObject } from '../contract/json.ts';

const TEXT = String.raw`"([^"\\\0-\x1f]*)"`;
const WHOLE = String.raw`(0|[1-9]\d{0,14})`;

/** How a read is laid out. It says nothing of what the values may be: the schema does that. */
const READ = new RegExp(
  `^{"action":${TEXT},"actor":${TEXT},"at":${TEXT},"catalog":${TEXT},` +
    `"commitments":{"input":${TEXT},"names":${TEXT},"released":${TEXT}},"kind":"read",` +
    `"n":${WHOLE},"operation":${TEXT},"policy":${TEXT},"release":({[^}]*}),"rule":${TEXT},` +
    `"seq":${WHOLE},"session":${TEXT},"tier":1,"type":"call","v":1,"verdict":"allow"}$`,
);

const MOST_KEPT_NAMES = 1000;
const LONGEST_KEPT_NAMES = 4096;
const keptNames = new Map<string, JsonObject>();

/** Throws unless the value is written again as the same text, which a repeated key would not be. */
export function parseExactly(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (JSON.stringify(value) !== text) throw new SyntaxError('It is not as Sallyport writes it.');
  return value;
}

/** The same as `parseExactly`, in a third of the time for the one layout that most events have. */
export function parseEvent(text: string): unknown {
  const found = READ.exec(text);
  if (!found) return parseExactly(text);
  return {
    action: found[1],
    actor: found[2],
    at: found[3],
    catalog: found[4],
    commitments: { input: found[5], names: found[6], released: found[7] },
    kind: 'read',
    n: Number(found[8]),
    operation: found[9],
    policy: found[10],
    release: parseExactly(found[11] ?? ''),
    rule: found[12],
    seq: Number(found[13]),
    session: found[14],
    tier: 1,
    type: 'call',
    v: 1,
    verdict: 'allow',
  };
}

/** Every read of the same columns has the same names beside it. */
export function parseNames(text: string): JsonObject {
  const kept = keptNames.get(text);
  if (kept) return kept;
  const names: unknown = JSON.parse(text);
  if (!isJsonObject(names)) throw new SyntaxError('Names are an object.');
  if (keptNames.size === MOST_KEPT_NAMES) keptNames.clear();
  if (text.length <= LONGEST_KEPT_NAMES) keptNames.set(text, names);
  return names;
}
