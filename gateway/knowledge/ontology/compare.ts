import type { DiffEntry } from '../../contract/action.ts';
import { counted } from '../../formats/wording.ts';
import type { Card } from '../handler.ts';
import type { Value } from '../reading/content.ts';
import { STRICTNESS } from '../store/labels.ts';
import { toCell } from './expression.ts';
import { keptDigest, lineageOf, rowsDigest, valuesDigest } from './lineage.ts';
import { describeLink } from './links.ts';
import {
  present,
  propertyName,
  sourcesOf,
  type Link,
  type ObjectType,
  type Property,
} from './model.ts';
import { agentAccess, type Scope } from './scope.ts';
import { anyOf } from './sql.ts';
import { unmatchedWarning } from './unmatched.ts';
import { countObjects, objectsSql, rowsOf, valueSql } from './value-sql.ts';

const SAMPLES = 5;

export type Comparison = Required<
  Pick<Card, 'diff' | 'warnings' | 'objects' | 'sources' | 'changedIds'>
>;

interface Sides {
  before: Scope;
  after: Scope;
  found: Comparison;
  /** Values from the data go on cards, which keep them from agents, and to people. */
  withSamples: boolean;
}

function pairs<Item>(before: Record<string, Item>, after: Record<string, Item>) {
  const ids = new Set([...Object.keys(before), ...Object.keys(after)]);
  return [...ids].map((id) => ({ id, was: before[id], now: after[id] }));
}

function note(found: Comparison, subject: string, before?: string, after?: string): void {
  if (before !== after) found.diff.push({ subject, before: before || null, after: after || null });
}

function noteLooks(found: Comparison, subject: string, ...both: (ObjectType | Property)[]): void {
  note(found, `Name of ${subject}`, ...both.map(({ name }) => name));
  note(found, `Description of ${subject}`, ...both.map(({ description }) => description));
  note(found, `Display of ${subject}`, ...both.map(({ hidden }) => (hidden ? 'hidden' : 'shown')));
}

function keyNames(scope: Scope, type: ObjectType): string {
  const shown = type.key.filter((id) => scope.access(type, id) !== 'hidden');
  return shown.map((id) => propertyName(type, id)).join(', ');
}

function samplesOf(
  { after }: Sides,
  type: ObjectType,
  [was, now]: [Property | undefined, Property],
  [old, next, where]: [string, string, string],
): DiffEntry['samples'] {
  const rows = rowsOf(after.store, type);
  const key = type.key.map((id) => valueSql(rows, id));
  const object = key.length > 0 ? `concat_ws(', ', ${key.join()})` : `'row ' || t.r`;
  return after.store
    .arrays<[string, Value, Value]>(
      `SELECT ${object}, ${old}, ${next} ${objectsSql(rows, where)} LIMIT ${SAMPLES}`,
    )
    .map(([object, from, to]) => ({
      object,
      before: toCell(from, was?.type ?? 'text'),
      after: toCell(to, now.type),
    }));
}

/** Notes how one property's values differ, and returns the SQL for "this object's value does". */
function compareValues(sides: Sides, earlier: ObjectType, type: ObjectType, now: Property): string {
  const { after, found } = sides;
  const was = earlier.properties[now.id];
  const rows = rowsOf(after.store, type);
  const old = was ? valueSql(rowsOf(after.store, earlier), now.id) : 'NULL';
  const next = valueSql(rows, now.id);
  // The plus keeps SQLite from converting one side to the other's type.
  const differs = `+${old} IS NOT +${next}`;
  const isLost = `${old} IS NOT NULL AND ${next} IS NULL`;
  const [[changed, lost] = [0, 0]] = after.store.arrays<[number, number]>(
    `SELECT count(*), count(*) FILTER (WHERE ${isLost}) ${objectsSql(rows, differs)}`,
  );
  const name = `${type.name}.${now.name}`;
  const isRetyped = was && was.type !== now.type;
  if (lost > 0) {
    const fate = isRetyped ? `would not convert to ${now.type}, and would be` : 'would become';
    found.warnings.push(`${counted(lost, 'value')} of ${name} ${fate} empty.`);
  }
  const sql: [string, string, string] = [old, next, lost > 0 ? isLost : differs];
  found.diff.push({
    subject: `Values of ${name}`,
    before: null,
    after: `${counted(changed, 'value')} ${was ? 'changed' : 'added'}`,
    ...(sides.withSamples && { samples: samplesOf(sides, type, [was, now], sql) }),
  });
  return differs;
}

function compareProperties(sides: Sides, earlier: ObjectType, type: ObjectType) {
  const { before, after, found } = sides;
  const sameRows = rowsDigest(earlier) === rowsDigest(type);
  const differences: string[] = [];
  let isReshaped = false;
  for (const { id, was, now } of pairs(earlier.properties, type.properties)) {
    if (was && before.access(earlier, id) === 'hidden') continue;
    if (now && after.access(type, id) === 'hidden') continue;
    const subject = `property ${type.name}.${present(was ?? now).name}`;
    const lines = found.diff.length;
    note(found, was && now ? `Type of ${subject}` : `The ${subject}`, was?.type, now?.type);
    if (was && now) {
      noteLooks(found, subject, was, now);
      const [from, to] = [agentAccess(before, earlier, id), agentAccess(after, type, id)];
      note(found, `What agents see of ${subject}`, from, to);
      if (STRICTNESS[to] < STRICTNESS[from])
        found.warnings.push(`Agents would see more of ${subject}.`);
    }
    isReshaped ||= found.diff.length > lines;
    const isRecomputed =
      !was || !now || lineageOf(earlier, id).digest !== lineageOf(type, id).digest;
    if (now && sameRows && isRecomputed) differences.push(compareValues(sides, earlier, type, now));
    if (found.diff.length > lines) found.changedIds.push(id);
  }
  return { differences, isReshaped };
}

function compareType(sides: Sides, earlier: ObjectType, type: ObjectType): void {
  const { before, after, found } = sides;
  const { store } = after;
  const lines = found.diff.length;
  noteLooks(found, `type ${earlier.name}`, earlier, type);
  if (String(earlier.key) !== String(type.key)) {
    note(found, `Key of type ${type.name}`, keyNames(before, earlier), keyNames(after, type));
  }
  const isReloaded = rowsDigest(earlier) !== rowsDigest(type);
  const touchesAll = isReloaded || found.diff.length > lines;
  const [had, has] = [countObjects(store, earlier), countObjects(store, type)];
  if (isReloaded || keptDigest(earlier) !== keptDigest(type)) {
    const [from, to] = [counted(had, 'object'), counted(has, 'object')];
    found.diff.push({ subject: `Objects of ${type.name}`, before: from, after: to });
  }
  if (found.diff.length > lines) found.changedIds.push(type.id);
  const { differences, isReshaped } = compareProperties(sides, earlier, type);
  if (touchesAll || isReshaped) found.objects += Math.max(had, has);
  else {
    const changed = `SELECT count(*) ${objectsSql(rowsOf(store, type), anyOf(differences))}`;
    found.objects += Math.abs(had - has) + store.number(changed);
  }
}

function compareLink(sides: Sides, id: string, was?: Link, now?: Link): void {
  const { before, after, found } = sides;
  const [link, scope] = now ? [now, after] : [present(was), before];
  if (!scope.mayJoin(link.from) || !scope.mayJoin(link.to)) return;
  const [from, to] = [
    was && describeLink(before.ontology, was),
    now && describeLink(after.ontology, now),
  ];
  found.diff.push({ subject: 'Link', before: from ?? null, after: to ?? null });
  found.changedIds.push(id, `<${id}`);
  for (const end of [link.from, link.to]) {
    found.sources.push(...sourcesOf(present(scope.ontology.types[end.type])));
  }
  if (now) found.warnings.push(...unmatchedWarning(after, now));
}

/** How two ontologies differ, as far as the caller may see. The scopes must include hidden things. */
export function compare(before: Scope, after: Scope, withSamples: boolean): Comparison {
  const found: Comparison = { diff: [], warnings: [], objects: 0, sources: [], changedIds: [] };
  const sides = { before, after, found, withSamples };
  for (const { id, was, now } of pairs(before.ontology.types, after.ontology.types)) {
    const both = [was, now].filter((type) => type !== undefined);
    if (was === now || !both.every((type) => after.mayRead(type))) continue;
    found.sources.push(...both.flatMap(sourcesOf));
    if (was && now) compareType(sides, was, now);
    else {
      const type = present(was ?? now);
      const objects = countObjects(after.store, type);
      note(
        found,
        `The type ${type.name}`,
        ...[was, now].map((side) => side && counted(objects, 'object')),
      );
      found.objects += objects;
      found.changedIds.push(id);
    }
  }
  for (const { id, was, now } of pairs(before.ontology.links, after.ontology.links)) {
    if (was !== now) compareLink(sides, id, was, now);
  }
  return found;
}

/** Of a type's key, and of each of its properties. */
function digestsOf(type: ObjectType | undefined): Record<string, string> {
  if (!type) return {};
  const values = Object.keys(type.properties).map((id) => [id, valuesDigest(type, [id])] as const);
  return { key: valuesDigest(type, type.key), ...Object.fromEntries(values) };
}

/**
 * The data that a comparison rests on, without reading it. Imported rows never change, so equal
 * digests mean an equal diff. A new name or description rests on no data.
 */
export function dataCompared(before: Scope, after: Scope): string[] {
  const digests: string[] = [];
  for (const { was, now } of pairs(before.ontology.types, after.ontology.types)) {
    if (was === now) continue;
    const [from, to] = [digestsOf(was), digestsOf(now)];
    for (const part of pairs(from, to)) {
      if (part.was !== part.now) digests.push(part.was ?? '', part.now ?? '');
    }
  }
  for (const { was, now } of pairs(before.ontology.links, after.ontology.links)) {
    for (const end of now && !was ? [now.from, now.to] : []) {
      digests.push(valuesDigest(present(after.ontology.types[end.type]), end.properties));
    }
  }
  return digests;
}
