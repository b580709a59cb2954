/**
 * The query language, evaluated in the most obvious way: list every combination of linked objects,
 * filter, and group. `tables` maps a type to its rows; `links` maps `Type.Link` to
 * `{type, near, far}`. A formula is one path, or paths joined by " * ".
 */
export function slowQuery({ tables, links }, query) {
  const linked = (type, object, name) => {
    const link = links[`${type}.${name}`];
    const value = object?.[link.near] ?? null;
    return {
      type: link.type,
      objects: value === null ? [] : tables[link.type].filter((far) => far[link.far] === value),
    };
  };
  const ownerOf = (path) => path.split('.').slice(0, -1).join('.');
  const ownersIn = (formula) => formula.split(' * ').map(ownerOf);

  /** Each way to pick one object, or none where there is none, for every path of links. */
  function combinations(type, object, paths) {
    const types = { '': type };
    let tuples = [{ '': object }];
    for (const path of paths.flatMap((each) =>
      each.split('.').map((_, at, parts) => parts.slice(0, at + 1).join('.')),
    )) {
      if (path in types) continue;
      const [parent, name] = [ownerOf(path), path.split('.').at(-1)];
      types[path] = links[`${types[parent]}.${name}`].type;
      tuples = tuples.flatMap((tuple) => {
        const { objects } = linked(types[parent], tuple[parent], name);
        return (objects.length > 0 ? objects : [undefined]).map((each) => ({
          ...tuple,
          [path]: each,
        }));
      });
    }
    return tuples;
  }

  function valueOf(tuple, formula) {
    const values = formula
      .split(' * ')
      .map((path) => tuple[ownerOf(path)]?.[path.split('.').at(-1)] ?? null);
    return values.includes(null) ? null : values.reduce((a, b) => a * b);
  }

  function holds(type, tuple, condition) {
    if (condition.any) return condition.any.some((each) => holds(type, tuple, each));
    if (condition.link) {
      let reached = { type, objects: [tuple['']] };
      for (const name of condition.link.split('.')) {
        const { type: from, objects } = reached;
        reached = {
          type: links[`${from}.${name}`].type,
          objects: objects.flatMap((each) => linked(from, each, name).objects),
        };
      }
      const some = reached.objects.some(
        (each) => matching(reached.type, each, condition.where ?? [], []).length > 0,
      );
      return some === (condition.has === 'some');
    }
    const a = valueOf(tuple, condition.property);
    const b = condition.other ? valueOf(tuple, condition.other) : condition.value;
    const both = a !== null && b !== null;
    return {
      eq: () => both && a === b,
      ne: () => a !== b,
      lt: () => both && a < b,
      lte: () => both && a <= b,
      gt: () => both && a > b,
      gte: () => both && a >= b,
      in: () => condition.values.includes(a),
      not_in: () => !condition.values.includes(a),
      contains: () => both && a.toLowerCase().includes(b.toLowerCase()),
      starts_with: () => both && a.toLowerCase().startsWith(b.toLowerCase()),
      ends_with: () => both && a.toLowerCase().endsWith(b.toLowerCase()),
      is_empty: () => a === null,
      not_empty: () => a !== null,
    }[condition.op]();
  }

  function matching(type, object, where, paths) {
    const tested = where
      .flatMap((each) => each.any ?? each)
      .flatMap(({ property, other }) => [property, other].filter(Boolean));
    return combinations(type, object, [...paths, ...tested.flatMap(ownersIn)]).filter((tuple) =>
      where.every((each) => holds(type, tuple, each)),
    );
  }

  const { type, where = [] } = query;
  const tuplesFor = (paths) =>
    tables[type].flatMap((object) => matching(type, object, where, paths));
  const distinctBy = (tuples, paths) =>
    tuples.filter(
      (tuple, index) =>
        tuples.findIndex((other) => paths.every((path) => other[path] === tuple[path])) === index,
    );

  if (!query.aggregate) {
    const shown = query.select.flatMap(ownersIn);
    const withParents = shown.flatMap((path) =>
      path.split('.').map((_, at, parts) => parts.slice(0, at + 1).join('.')),
    );
    return distinctBy(tuplesFor(shown), ['', ...withParents]).map((tuple) =>
      Object.fromEntries(query.select.map((each) => [each, valueOf(tuple, each)])),
    );
  }

  const { groupBy = [] } = query;
  const keyOf = (tuple) => JSON.stringify(groupBy.map((each) => valueOf(tuple, each)));
  const keys =
    groupBy.length > 0 ? new Set(tuplesFor(groupBy.flatMap(ownersIn)).map(keyOf)) : ['[]'];
  return [...keys].map((key) => {
    const measures = query.aggregate.map(({ fn, property, as }) => {
      const owners = property ? ownersIn(property) : [''];
      const inGroup = tuplesFor([...groupBy.flatMap(ownersIn), ...owners]).filter(
        (tuple) => keyOf(tuple) === key,
      );
      const values = distinctBy(inGroup, owners)
        .map((tuple) => (property ? valueOf(tuple, property) : 1))
        .filter((value) => value !== null);
      const sum = values.reduce((a, b) => a + b, 0);
      const results = {
        sum,
        avg: Number((sum / values.length).toPrecision(15)),
        min: Math.min(...values),
        max: Math.max(...values),
      };
      const counts = { count: values.length, count_distinct: new Set(values).size };
      return [as, counts[fn] ?? (values.length > 0 ? results[fn] : null)];
    });
    return Object.fromEntries([
      ...JSON.parse(key).map((value, index) => [groupBy[index], value]),
      ...measures,
    ]);
  });
}
