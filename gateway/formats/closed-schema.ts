import { SallyportError } from '../contract/errors.ts';
import { isJsonObject, type Json, type JsonObject } from '../contract/json.ts';
import { CONNECTOR_LIMITS } from '../contract/limits.ts';

/** A stranger's `pattern` could hold up the gate for ever, so that is left for the tool to check. */
const KEPT = new Set([
  ...['type', 'enum', 'const', 'description', 'default', 'required'],
  ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'],
  ...['minLength', 'maxLength', 'minItems', 'maxItems'],
]);

function unusable(why: string): SallyportError {
  return new SallyportError('invalid_input', `Its schema ${why}.`);
}

function referredTo(root: JsonObject, reference: string): JsonObject {
  const [, list = '', name = ''] = /^#\/(\$defs|definitions)\/(.+)$/.exec(reference) ?? [];
  const definitions = root[list];
  const found = isJsonObject(definitions) && Object.hasOwn(definitions, name) && definitions[name];
  if (isJsonObject(found)) return found;
  throw unusable('refers to something that it does not define');
}

/** A tool's input schema with no references, in which no object takes a key that it does not name. */
export function closedSchema(root: JsonObject): JsonObject {
  let parts = 0;

  function close(schema: Json | undefined, depth: number): JsonObject {
    if (depth > CONNECTOR_LIMITS.schemaDepth || ++parts > CONNECTOR_LIMITS.schemaParts) {
      throw unusable('is too large, or refers to itself');
    }
    if (schema === true) return {};
    if (!isJsonObject(schema)) throw unusable('has a part that is no schema');
    const inner = (part: Json | undefined) => close(part, depth + 1);
    const { $ref, allOf, ...own } = schema;
    if (typeof $ref === 'string') return inner({ ...referredTo(root, $ref), ...own });
    if (allOf !== undefined) {
      const [only, ...more] = Array.isArray(allOf) ? allOf : [];
      if (!isJsonObject(only) || more.length > 0) throw unusable('combines schemas with allOf');
      return inner({ ...only, ...own });
    }

    const { properties, additionalProperties, items, oneOf, anyOf = oneOf } = own;
    const closed = Object.fromEntries(Object.entries(own).filter(([key]) => KEPT.has(key)));
    if (Array.isArray(anyOf)) closed.anyOf = anyOf.map(inner);
    if (items !== undefined) closed.items = inner(items);
    if (isJsonObject(properties)) {
      const named = Object.entries(properties).map(([key, part]) => [key, inner(part)] as const);
      const shape = { properties: Object.fromEntries(named), additionalProperties: false };
      return { type: 'object', ...closed, ...shape };
    }
    // An argument that names no keys at all is a map, and its keys are its data.
    if (additionalProperties !== undefined) {
      closed.additionalProperties = additionalProperties && inner(additionalProperties);
    }
    return closed;
  }

  const closed = close({ properties: {}, ...root }, 0);
  if (closed.type !== 'object' || closed.anyOf) throw unusable('is not one object');
  return closed;
}
