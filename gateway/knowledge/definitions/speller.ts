import type { Aggregate, Query, QueryCondition } from '../../contract/knowledge/query.ts';
import { type Column, columnName, isGrouped, spelledOut } from '../../formats/query-wording.ts';
import type { Hop } from '../ontology/links.ts';
import { type ObjectType, present } from '../ontology/model.ts';
import { type Pins, Scope } from '../ontology/scope.ts';
import { respellFormula } from '../query/formula.ts';
import { Joins } from '../query/joins.ts';

type Respell = (text: string) => string;

/** A workflow may hold a parameter where a name would stand. */
export function isName(value: unknown): value is string {
  return typeof value === 'string';
}

/**
 * Writes a saved definition with the names that its types, properties and links have now, and
 * notes what it uses. A name that it cannot place stays as it is.
 */
export class Speller {
  readonly pins: Pins;
  /** The ids of the properties that are used, by their type. */
  readonly used = new Map<ObjectType, Set<string>>();
  readonly hops = new Set<Hop>();
  readonly #scope: Scope;

  constructor({ store, ontology, view }: Scope, pins: Pins = {}) {
    this.pins = { ...pins };
    this.#scope = new Scope(store, ontology, view, { pins: this.pins, includeHidden: true });
  }

  #use(type: ObjectType, properties: string[]): void {
    this.used.set(type, new Set([...(this.used.get(type) ?? []), ...properties]));
  }

  #follow(hop: Hop): string {
    this.hops.add(hop);
    for (const end of [hop.near, hop.far]) {
      this.#use(present(this.#scope.ontology.types[end.type]), end.properties);
    }
    return hop.name;
  }

  type(name: unknown): ObjectType | undefined {
    const type = isName(name) ? this.#scope.findType(name) : undefined;
    if (type) this.#use(type, []);
    return type;
  }

  #path(type: ObjectType, path: string): string | undefined {
    const joins = new Joins(this.#scope);
    const found = joins.findProperty(joins.start(type), path);
    if (!found) return undefined;
    this.#use(found.node.type, [found.property.id]);
    const names = [found.property.name];
    for (let via = found.node.via; via; via = via.parent.via) names.unshift(this.#follow(via.hop));
    return names.join('.');
  }

  #link(type: ObjectType, path: string): { path: string; far: ObjectType } | undefined {
    if (!isName(path)) return undefined;
    const joins = new Joins(this.#scope);
    const hops = joins.findHops(joins.start(type), path);
    if (hops instanceof Error) return undefined;
    const names = hops.map((hop) => this.#follow(hop));
    return { path: names.join('.'), far: joins.farType(present(hops.at(-1))) };
  }

  formula(type: ObjectType, text: string): string {
    return isName(text) ? respellFormula(text, (path) => this.#path(type, path)) : text;
  }

  conditions<Condition extends QueryCondition>(type: ObjectType, list: Condition[]): Condition[] {
    return list.map((each) => this.#condition(each, (text) => this.formula(type, text), type));
  }

  #condition<Condition extends QueryCondition>(
    condition: Condition,
    respell: Respell,
    type: ObjectType,
  ): Condition {
    const known: QueryCondition = condition;
    if ('any' in known) {
      return { ...condition, any: known.any.map((each) => this.#condition(each, respell, type)) };
    }
    if ('op' in known) {
      const { property, other } = known;
      return { ...condition, property: respell(property), ...(other && { other: respell(other) }) };
    }
    const link = this.#link(type, known.link);
    if (!link) return condition;
    const where = known.where && this.conditions(link.far, known.where);
    return { ...condition, link: link.path, ...(where && { where }) };
  }

  #column<Item extends string | Column>(type: ObjectType, column: Item): Item {
    const known: string | Column = column;
    if (isName(known)) return this.formula(type, known) as Item;
    if (!known.property) return column;
    return { ...known, property: this.formula(type, known.property) } as Item;
  }

  #aggregate(type: ObjectType, aggregate: Aggregate): Aggregate {
    const { fn, property: text } = aggregate;
    if (!isName(text)) return aggregate;
    const mayCountLink = fn === 'count' || fn === 'count_distinct';
    const link = mayCountLink && !this.#path(type, text) ? this.#link(type, text) : undefined;
    return { ...aggregate, property: link?.path ?? this.formula(type, text) };
  }

  /** For a query whose rows are shown: with no columns named, it uses them all. */
  shownQuery(query: Query): Query {
    const type = query.select?.length || isGrouped(query) ? undefined : this.type(query.type);
    if (type) this.#use(type, Object.keys(type.properties));
    return this.query(query);
  }

  query<Given extends Query>(query: Given): Given {
    const type = this.type(query.type);
    if (!type) return query;
    const { select, where, groupBy, aggregate, having, sort } = query;
    const spelled = {
      ...query,
      type: type.name,
      ...(select && { select: select.map((each) => this.#column(type, each)) }),
      ...(where && { where: this.conditions(type, where) }),
      ...(groupBy && { groupBy: groupBy.map((each) => this.#column(type, each)) }),
      ...(aggregate && { aggregate: aggregate.map((each) => this.#aggregate(type, each)) }),
    };
    const columns = renamedColumns(query, spelled);
    const output: Respell = (text) => {
      if (!isName(text)) return text;
      if (isGrouped(query)) return respellFormula(text, (name) => columns.get(name));
      return columns.get(text) ?? this.formula(type, text);
    };
    return {
      ...spelled,
      ...(having && { having: having.map((each) => this.#condition(each, output, type)) }),
      ...(sort && { sort: sort.map((each) => ({ ...each, by: output(each.by) })) }),
    };
  }
}

/** A column goes by its name or by its formula, and a rename may change both. */
function renamedColumns(was: Query, now: Query): Map<string | undefined, string | undefined> {
  const columnsOf = ({ groupBy = [], select = [], aggregate = [] }: Query) => [
    ...[...groupBy, ...select].map(spelledOut),
    ...aggregate,
  ];
  const later = columnsOf(now);
  const pairs = columnsOf(was).map((column, at) => [column, present(later[at])] as const);
  return new Map([
    ...pairs.map(([from, to]) => [from.property, to.property] as const),
    ...pairs.map(([from, to]) => [columnName(from), columnName(to)] as const),
  ]);
}
