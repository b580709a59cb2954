import {
  onceEach,
  present,
  propertyName,
  type Link,
  type LinkEnd,
  type ObjectType,
  type Ontology,
} from './model.ts';

/** A link as it is followed from one of its ends. */
export interface Hop {
  /** The link's id, with `<` before it when followed backwards. */
  id: string;
  link: Link;
  name: string;
  near: LinkEnd;
  far: LinkEnd;
}

function propertyNames(type: ObjectType, end: LinkEnd): string {
  return end.properties.map((id) => propertyName(type, id)).join(' ');
}

/**
 * A link with no name of its own goes by the type at its far end. Where that would not tell it
 * from an older link, and within one type, it goes by the properties that refer.
 */
const allHops = onceEach((ontology: Ontology): Map<string, Hop[]> => {
  const hops = new Map(Object.keys(ontology.types).map((id): [string, Hop[]] => [id, []]));

  function add(id: string, link: Link, near: LinkEnd, far: LinkEnd, names: string[]): void {
    const list = present(hops.get(near.type));
    const free = names.find((name) => list.every((hop) => hop.name !== name));
    list.push({ id, link, near, far, name: free ?? `${names.at(-1)} ${list.length + 1}` });
  }

  for (const link of Object.values(ontology.links)) {
    const from = present(ontology.types[link.from.type]);
    const to = present(ontology.types[link.to.type]);
    const by = propertyNames(from, link.from);
    const forward = from === to ? [by] : [to.name, by];
    const backward = [...(from === to ? [] : [from.name]), `${from.name} by ${by}`];
    add(link.id, link, link.from, link.to, link.name ? [link.name] : forward);
    add(`<${link.id}`, link, link.to, link.from, link.reverseName ? [link.reverseName] : backward);
  }
  return hops;
});

export function hopsFrom(ontology: Ontology, typeId: string): Hop[] {
  return allHops(ontology).get(typeId) ?? [];
}

function describeEnd(ontology: Ontology, end: LinkEnd): string {
  const type = present(ontology.types[end.type]);
  const names = end.properties.map((id) => propertyName(type, id));
  return `${type.name}.${names.length > 1 ? `(${names.join(', ')})` : names.join()}`;
}

export function describeLink(ontology: Ontology, link: Link): string {
  return `${describeEnd(ontology, link.from)} → ${describeEnd(ontology, link.to)}`;
}
