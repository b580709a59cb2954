import type { Step } from '../../contract/action.ts';
import { SallyportError } from '../../contract/errors.ts';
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

const VALUE_KEYS = [
  'object',
  'keep',
  'duplicates',
  'value',
  'mapping',
  'where',
  'find',
  'replacement',
  'formula',
];

/** Labels are found by type and property, so without those a quoted value would have none. */
function checkQuotesNoValues(change: JsonObject): void {
  const isParameter = (value: Json) => isJsonObject(value) && '$parameter' in value;
  const quoted = VALUE_KEYS.find((key) => change[key] !== undefined && !isParameter(change[key]));
  if (quoted === undefined) return;
  throw new SallyportError(
    'invalid_input',
    `A change whose type or property is a parameter, or does not exist yet, cannot hold a "${quoted}". Name an existing one, or make "${quoted}" a parameter too.`,
  );
}

/** A change, or one end of a link: anything that has a `type`, and names of its properties. */
function respellChange(speller: Speller, change: Json): Json {
  const end: Respell = (value) => respellChange(speller, value);
  const type = isJsonObject(change) ? speller.type(change.type) : undefined;
  if (isJsonObject(change) && !(type && isName(change.property ?? ''))) checkQuotesNoValues(change);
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
