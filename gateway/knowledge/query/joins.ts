import { SallyportError } from '../../contract/errors.ts';
import { KNOWLEDGE_LIMITS } from '../../contract/limits.ts';
import { type Expression, expressionSql, referencesIn } from '../ontology/expression.ts';
import type { Hop } from '../ontology/links.ts';
import { type ObjectType, present, type Property } from '../ontology/model.ts';
import { onRedactedText } from '../ontology/redaction.ts';
import { type Scope, unknownName } from '../ontology/scope.ts';
import { allOf, isColumn } from '../ontology/sql.ts';
import {
  isUnique,
  keptSql,
  objectsSql,
  type Rows,
  rowsOf,
  valueSql,
} from '../ontology/value-sql.ts';
import { SQL_TYPES } from '../store/layout.ts';
import type { Names } from './formula.ts';
import { joinSeekSql } from './seek.ts';

/** One object in a query: the one that it starts from, or one that is reached by links. */
export interface Node extends Rows {
  via?: {
    parent: Node;
    hop: Hop;
    /** The parent links to at most one of these. */
    toOne: boolean;
    /** At most one parent links to each of these. */
    fromOne: boolean;
  };
  /** The filter fails where there is none, so SQLite may start the join from this end. */
  isRequired?: boolean;
}

export function withAncestors(nodes: Iterable<Node>): Set<Node> {
  const found = new Set<Node>();
  function add(node: Node): void {
    if (node.via) add(node.via.parent);
    found.add(node);
  }
  for (const node of nodes) add(node);
  return found;
}

/** The objects of one statement. The same path always stands for the same object. */
export class Joins {
  readonly scope: Scope;
  readonly nodes = new Map<string, Node>();

  constructor(scope: Scope) {
    this.scope = scope;
  }

  start(type: ObjectType): Node {
    if (this.nodes.size > KNOWLEDGE_LIMITS.linksPerQuery) {
      throw new SallyportError(
        'too_large',
        `A query can follow ${KNOWLEDGE_LIMITS.linksPerQuery} links at most. Split it in two.`,
      );
    }
    const node = rowsOf(this.scope.store, type, `t${this.nodes.size}`);
    this.nodes.set(node.alias, node);
    return node;
  }

  farType(hop: Hop): ObjectType {
    return present(this.scope.ontology.types[hop.far.type]);
  }

  follow(start: Node, hops: Hop[]): Node {
    return hops.reduce((parent, hop) => {
      const known = [...this.nodes.values()].find(
        ({ via }) => via?.parent === parent && via.hop === hop,
      );
      if (known) return known;
      const node = this.start(this.farType(hop));
      const [toOne, fromOne] = [
        isUnique(node, hop.far.properties),
        isUnique(parent, hop.near.properties),
      ];
      node.via = { parent, hop, toOne, fromOne };
      return node;
    }, start);
  }

  /** Follows the links that a path starts with, until `isEnd` accepts the rest. Names may hold dots. */
  #walk(start: ObjectType, path: string, isEnd: (type: ObjectType, rest: string) => unknown) {
    const hops: Hop[] = [];
    let [type, rest] = [start, path];
    for (let dot = rest.indexOf('.'); dot >= 0 && !isEnd(type, rest);) {
      const hop = this.scope.findHop(type, rest.slice(0, dot));
      if (hop) {
        hops.push(hop);
        [type, rest] = [this.farType(hop), rest.slice(dot + 1)];
      }
      dot = rest.indexOf('.', hop ? 0 : dot + 1);
    }
    return { hops, type, rest };
  }

  #walkToProperty(start: Node, path: string) {
    return this.#walk(start.type, path, (type, rest) => this.scope.findProperty(type, rest));
  }

  findProperty(start: Node, path: string): { node: Node; property: Property } | undefined {
    const { hops, type, rest } = this.#walkToProperty(start, path);
    const property = this.scope.findProperty(type, rest);
    return property && { node: this.follow(start, hops), property };
  }

  /** The links of a path such as `Orders.OrderDetails`, or the error to throw if it has none. */
  findHops(start: Node, path: string): Hop[] | SallyportError {
    const { hops, type, rest } = this.#walk(start.type, path, (...at) => this.scope.findHop(...at));
    const last = this.scope.findHop(type, rest);
    if (last) return [...hops, last];
    return unknownName('link', rest, this.scope.hops(type), ` from ${type.name}`);
  }

  names(start: Node): Names {
    return {
      find: (path) => {
        const found = this.findProperty(start, path);
        if (!found) return undefined;
        const { node, property } = found;
        this.scope.assertUnmasked(node.type, property);
        const { id, type } = property;
        return { expression: { property: id, type, on: node.alias }, type };
      },
      unknown: (path) => {
        const { type, rest } = this.#walkToProperty(start, path);
        const links = this.scope.hops(type).map(({ name }) => ({ name: `${name}.…` }));
        return unknownName(
          'property',
          rest,
          [...this.scope.properties(type), ...links],
          ` on ${type.name}`,
        );
      },
    };
  }

  nodesIn(expression: Expression): Node[] {
    const aliases = new Set(referencesIn(expression).map(({ on }) => on));
    return [...this.nodes.values()].filter(({ alias }) => aliases.has(alias));
  }

  fieldsIn(expression: Expression): number[] {
    const fields = referencesIn(expression).flatMap(({ on = '', property }) =>
      this.scope.fields(present(this.nodes.get(on)).type, property),
    );
    return [...new Set(fields)];
  }

  sql(expression: Expression): string {
    const allowed = onRedactedText(this.scope, expression, (text) => this.fieldsIn(text));
    return expressionSql(allowed, ({ on = '', property }) =>
      nodeValueSql(present(this.nodes.get(on)), property),
    );
  }
}

/** Where a link leads to nothing the value is empty, even if a correction fills empty values. */
export function nodeValueSql(node: Node, property: string): string {
  const sql = valueSql(node, property);
  return node.via && !node.isRequired && !isColumn(sql)
    ? `iif(${node.alias}.r IS NULL, NULL, ${sql})`
    : sql;
}

function linkedPairs(hop: Hop): [near: string, far: string][] {
  return hop.near.properties.map((id, index) => [id, present(hop.far.properties[index])]);
}

/** Whether an index can find the objects at the far end of a link. */
export function canSeek(hop: Hop, far: Node): boolean {
  return hop.far.properties.some((id) => joinSeekSql(far, id, 'NULL'));
}

/** Whether the filter needs this node, and main's index can lead back from it past corrections. */
export function isSoughtBackwards({ via, isRequired }: Node): boolean {
  if (!via || !isRequired) return false;
  return via.hop.near.properties.some(
    (id) => (joinSeekSql(via.parent, id, 'NULL') ?? 'true') !== 'true',
  );
}

export function linkSql(near: Node, hop: Hop, far: Node): string {
  const tests = linkedPairs(hop).flatMap(([nearId, farId]) => {
    const [from, to] = [nodeValueSql(near, nearId), valueSql(far, farId)];
    const forwards = joinSeekSql(far, farId, from);
    const backwards = far.isRequired && joinSeekSql(near, nearId, to);
    return [`${to} = ${from}`, forwards || 'true', backwards || 'true'];
  });
  return allOf(tests);
}

function joinSql(node: Node, { parent, hop }: NonNullable<Node['via']>): string {
  const { table, alias, type } = node;
  const join = node.isRequired ? 'JOIN' : 'LEFT JOIN';
  if (hop.far.properties.some((id) => isColumn(valueSql(node, id))) || canSeek(hop, node)) {
    return `${join} ${table} ${alias} ON ${allOf([linkSql(parent, hop, node), keptSql(node)])}`;
  }
  // SQLite builds a passing index for a column but not for an expression, which it would work out
  // for every pair of rows. The OFFSET keeps this subquery, and so its columns.
  const values = hop.far.properties.map((id) => {
    const sqlType = SQL_TYPES[present(type.properties[id]).type];
    return `CAST(${valueSql(node, id)} AS ${sqlType}) AS ${id}`;
  });
  const tests = linkedPairs(hop).map(
    ([near, far]) => `k${alias}.${far} = ${nodeValueSql(parent, near)}`,
  );
  return `${join} (SELECT ${alias}.r, ${values.join()} ${objectsSql(node)} LIMIT -1 OFFSET 0) k${alias}
    ON ${allOf(tests)} ${join} ${table} ${alias} ON ${alias}.r = k${alias}.r`;
}

/** `FROM … WHERE …` over the root's objects, joined to these nodes and those on the way. */
export function joinedSql(root: Node, nodes: Iterable<Node>, conditions: string[]): string {
  const joins = [...withAncestors(nodes)].flatMap((node) =>
    node.via ? joinSql(node, node.via) : [],
  );
  const where = allOf([keptSql(root), ...conditions]);
  return `FROM ${root.table} ${root.alias} ${joins.join(' ')} WHERE ${where}`;
}
