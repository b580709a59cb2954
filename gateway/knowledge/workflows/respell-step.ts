import type { Step } from '../../contract/action.ts';
import { isJsonObject, type Json, type JsonObject } from '../../contract/json.ts';
import type { Query, QueryCondition } from '../../contract/knowledge/query.ts';
import { isName, type Speller } from '../definitions/speller.ts';

type Respell = (value: Json) => Json;

/** Respells the keys that are there, and leaves the rest. */
function within(fields: Record<string, Respell>): Respell {
  return (value) => {
    if (!isJsonObject(value)) return value;
    const spelled = { ...value };
    for (const [key, respell] of Object.entries(fields)) {
      const inner = value[key];
      if (inner !== undefined) spelled[key] = respell(inner);
    }
    return spelled;
  };
}

function each(respell: Respell): Respell {
  return (value) => (Array.isArray(value) ? value.map(respell) : value);
}

/** A change, or one end of a link: anything that has a `type`, and names of its properties. */
function respellChange(speller: Speller, change: Json): Json {
  const end: Respell = (value) => respellChange(speller, value);
  const type = isJsonObject(change) ? speller.type(change.type) : undefined;
  if (!type) return within({ from: end, to: end })(change);
  const name: Respell = (value) => (isName(value) ? speller.formula(type, value) : value);
  const object: Respell = (value) => {
    if (!isJsonObject(value)) return value;
    const entries = Object.entries(value).map(([key, cell]) => [speller.formula(type, key), cell]);
    return Object.fromEntries(entries) as JsonObject;
  };
  return within({
    type: () => type.name,
    ...{ property: name, formula: name, properties: each(name), by: each(name) },
    ...{ object, keep: object, duplicates: each(object) },
    where: (value) => speller.conditions(type, value as QueryCondition[]),
  })(change);
}

/** The step must fit its operation's schema, but for its parameters. */
export function respellStep(speller: Speller, { operation, input }: Step): Step {
  const into: Respell = (name) => speller.type(name)?.name ?? name;
  const query: Respell = (value) => speller.query(value as Query);
  const respell = within({
    changes: each((change) => respellChange(speller, change)),
    into,
    files: each(within({ into })),
    query,
    tiles: each(within({ query })),
  });
  return { operation, input: respell(input) as JsonObject };
}
