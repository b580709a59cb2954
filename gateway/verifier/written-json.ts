import { canonicalJson } from '../formats/canonical-json.ts';

const TEXT = String.raw`"([^"\\\0-\x1f]*)"`;
const WHOLE = String.raw`(0|[1-9]\d{0,14})`;

/** How a read is laid out. It says nothing of what the values may be: the schema does that. */
const READ = new RegExp(
  `^{"action":${TEXT},"actor":${TEXT},"at":${TEXT},"catalog":${TEXT},` +
    `"commitments":{"input":${TEXT},"names":${TEXT},"released":${TEXT}},"kind":"read",` +
    `"n":${WHOLE},"operation":${TEXT},"policy":${TEXT},"release":{"bytes":${WHOLE}(,[^}]*|)},` +
    `"rule":${TEXT},"seq":${WHOLE},"session":${TEXT},"tier":1,"type":"call","v":1,"verdict":"allow"}$`,
);

const MOST_KEPT = 1000;
const LONGEST_KEPT = 4096;
const kept = new Map<string, unknown>();

/** Throws unless the text is in RFC 8785 form, as only then is its hash that of the value. */
export function parseExactly(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (canonicalJson(value) !== text) throw new SyntaxError('It is not in canonical form.');
  return value;
}

/** For the parts that come again and again: reads of the same columns have the same names. */
export function parseRepeated(text: string): unknown {
  if (kept.has(text)) return kept.get(text);
  const value = parseExactly(text);
  if (kept.size === MOST_KEPT) kept.clear();
  if (text.length <= LONGEST_KEPT) kept.set(text, value);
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
    release: { ...(parseRepeated(`{"bytes":0${found[12]}}`) as object), bytes: Number(found[11]) },
    rule: found[13],
    seq: Number(found[14]),
    session: found[15],
    tier: 1,
    type: 'call',
    v: 1,
    verdict: 'allow',
  };
}
