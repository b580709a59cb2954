import type { ColumnType, ReadingChoices } from '../../contract/knowledge/reading.ts';
import type { ImportMode } from '../../contract/knowledge/sources.ts';
import { sha256Hex } from '../../formats/crypto.node.ts';
import type { Value } from '../reading/content.ts';
import type { Expression } from './expression.ts';

/**
 * An ontology says how to work out every value from the imported rows, which never change. It is
 * frozen, and holds no data beyond the values in corrections. Records keep their insertion order.
 */
export interface Ontology {
  types: Record<string, ObjectType>;
  links: Record<string, Link>;
}

export interface ObjectType {
  id: string;
  name: string;
  description?: string;
  hidden?: true;
  /** Property ids. */
  key: string[];
  properties: Record<string, Property>;
  loads: Record<string, Load>;
  removals: Record<string, Removal>;
}

export interface Property {
  id: string;
  name: string;
  type: ColumnType;
  description?: string;
  hidden?: true;
  /** Its value before any step: an imported column, or a formula. */
  origin: { imported: ColumnType } | { formula: Expression };
  steps: Record<string, Step>;
}

/** Picks out one object by its imported values, by property id, so it outlasts a re-import. */
export type Match = Record<string, Value>;

/** Applies only while the value beneath it is still `replaced`. */
export interface Fix {
  match: Match;
  replaced: Value;
  value: Value;
  /** In a merge, the duplicate that the value came from. */
  donor?: Match;
  dropped?: true;
}

export type Step = { rule: Expression } | { fix: Fix };

type Removal = { duplicatesBy: Expression[] } | { keep: Match; merged: Match[] };

/** One imported table. */
export interface Load {
  id: string;
  source: number;
  mode: ImportMode;
  rows: number;
  /** Its rows are numbered on from here, uniquely in the knowledgebase. It also orders loads. */
  firstRow: number;
  /** For an upsert, the property ids that its rows replace earlier ones by. */
  key: string[];
  choices: Pick<ReadingChoices, 'dateOrder' | 'decimalMark'>;
  /** By property id. */
  columns: Record<string, LoadColumn>;
}

interface LoadColumn {
  index: number;
  header: string;
  field: number;
  /** Absent when every cell is empty. */
  type?: ColumnType;
}

export interface LinkEnd {
  type: string;
  properties: string[];
}

export interface Link {
  id: string;
  from: LinkEnd;
  to: LinkEnd;
  name?: string;
  reverseName?: string;
}

/** The same in a preview as in its run. It starts with a letter, so records keep their order. */
export function stableId(...parts: unknown[]): string {
  return `x${sha256Hex(JSON.stringify(parts)).slice(0, 20)}`;
}

/** For a look-up by an id that the ontology itself holds. */
export function present<Found>(found: Found | undefined): Found {
  if (found === undefined) throw new Error('The ontology refers to something that it lacks.');
  return found;
}

/** Works a value out once for each frozen object. */
export function onceEach<Key extends object, Result>(compute: (key: Key) => Result) {
  const results = new WeakMap<Key, Result>();
  return (key: Key): Result => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as Result;
  };
}

/** Replaced ones too. */
export function oldestFirst(loads: ObjectType['loads']): Load[] {
  return Object.values(loads).sort((a, b) => a.firstRow - b.firstRow);
}

const sinceLastReplace = onceEach((loads: ObjectType['loads']) => {
  const ordered = oldestFirst(loads);
  const start = ordered.findLastIndex(({ mode }) => mode === 'replace');
  return ordered.slice(Math.max(start, 0));
});

/** The loads that the type's rows come from, oldest first. */
export function currentLoads(type: ObjectType): Load[] {
  return sinceLastReplace(type.loads);
}

export function sourcesOf(type: ObjectType): number[] {
  return [...new Set(currentLoads(type).map(({ source }) => source))];
}

export function propertyName(type: ObjectType, id: string): string {
  return present(type.properties[id]).name;
}

export function importedProperties(type: ObjectType): Property[] {
  return Object.values(type.properties).filter(({ origin }) => 'imported' in origin);
}
