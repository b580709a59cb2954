const BOUNDS = /^((min|max)(Length|Items|imum)|pattern|allOf|propertyNames|\$schema)$/;
/** Anything shorter is no longer than a reference to it. */
const SHARED_FROM_CHARS = 70;

function mapMembers(schema, change) {
  const { items, anyOf, oneOf, properties, additionalProperties: others } = schema;
  const named = properties && Object.entries(properties).map(([key, one]) => [key, change(one)]);
  return {
    ...schema,
    ...(items && { items: change(items) }),
    ...(anyOf && { anyOf: anyOf.map(change) }),
    ...(oneOf && { oneOf: oneOf.map(change) }),
    ...(named && { properties: Object.fromEntries(named) }),
    // Its grammar allows no others by default.
    additionalProperties: others ? change(others) : undefined,
  };
}

function unbounded(schema) {
  const kept = Object.entries(schema).filter(([key]) => !BOUNDS.test(key));
  return mapMembers(Object.fromEntries(kept), unbounded);
}

/**
 * A JSON schema as llama-server does best with it. With long bounds it silently drops its grammar,
 * and it puts the schema into the prompt, where repeated parts would overflow a small window.
 */
export function llamaServerSchema(schema) {
  const plain = unbounded(schema);
  const whole = JSON.stringify(plain);
  const names = new Map();
  const $defs = { ...plain.$defs };
  function share(member) {
    const text = JSON.stringify(member);
    const isRepeated = whole.indexOf(text) !== whole.lastIndexOf(text);
    if (!isRepeated || text.length < SHARED_FROM_CHARS) return mapMembers(member, share);
    if (!names.has(text)) {
      names.set(text, `d${names.size}`);
      $defs[names.get(text)] = mapMembers(member, share);
    }
    return { $ref: `#/$defs/${names.get(text)}` };
  }
  return { ...mapMembers(plain, share), ...(Object.keys($defs).length > 0 && { $defs }) };
}
