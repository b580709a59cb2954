export function link(from, fromProperty, to, toProperty) {
  const end = (type, properties) => ({ type, properties: [properties].flat() });
  return { kind: 'add_link', from: end(from, fromProperty), to: end(to, toProperty) };
}

export function rename(type, property, to) {
  return { kind: 'rename_property', type, property, to };
}

/** Calls on one knowledgebase, by one caller. */
export function on(caller, kb) {
  const run = (operation, input = {}) => caller.run(operation, { kb, ...input });
  const query = (type, more = {}) => run('ontology.query', { type, ...more });
  return {
    kb,
    run,
    query,
    /** Submits a write, and returns its card or its failure. */
    card: async (operation, input = {}, extra = {}) =>
      caller.settled(await caller.call(operation, { kb, ...input }, extra)),
    correct: (...changes) => run('ontology.correct', { changes }),
    draft: (branch, ...changes) => run('ontology.correct', { branch, changes }),
    column: async (type, property, more = {}) =>
      (await query(type, { select: [property], ...more })).rows.map((row) => row[property]),
    names: async (type, more = {}) =>
      (await run('ontology.get', { type, ...more })).types[0].properties.map(({ name }) => name),
  };
}
