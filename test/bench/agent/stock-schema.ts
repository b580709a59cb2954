/** A JSON schema in the subset that node-llama-cpp reads, so that the stock path gets its best. */
export function stockSchema(schema) {
  const { description, type } = schema;
  const options = schema.anyOf ?? schema.oneOf;
  if (options) return { description, oneOf: options.map(stockSchema) };
  if ('const' in schema) return { description, const: schema.const };
  if (schema.enum) return { description, enum: schema.enum };
  if (type === 'array') return { description, type, items: stockSchema(schema.items ?? {}) };
  if (type !== 'object') return { description, type: type ?? ['string', 'number', 'boolean'] };
  if (!schema.properties) return { description, type, additionalProperties: true };
  // It makes every property required, so an optional one may be null.
  const properties = Object.entries(schema.properties).map(([key, member]) => {
    const converted = stockSchema(member);
    const { description } = converted;
    const optional = {
      description,
      oneOf: [{ type: 'null' }, { ...converted, description: undefined }],
    };
    return [key, schema.required?.includes(key) ? converted : optional];
  });
  return { description, type, properties: Object.fromEntries(properties) };
}

export function withoutNulls(value) {
  return JSON.parse(JSON.stringify(value), (_, member) => member ?? undefined);
}
