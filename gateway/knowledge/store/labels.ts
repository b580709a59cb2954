import type { FieldLabel, Labels, SourceLabel, View, Visibility } from '../../contract/labels.ts';
import type { Store } from './store.ts';

export interface Field extends FieldLabel {
  table: string;
  load: string;
  type: string;
  property: string;
  startedMasked: boolean;
}

export interface LabelIndex {
  revision: number;
  sources: Map<number, SourceLabel & { revision: number }>;
  fields: Map<number, Field>;
}

/** A record as SQLite returns it, with numbers for booleans and JSON for lists. */
type Stored<Shape> = {
  [Key in keyof Shape]-?: Shape[Key] extends boolean
    ? number
    : Shape[Key] extends unknown[]
      ? string
      : Shape[Key];
};

function loadLabels(store: Store): LabelIndex {
  const sources = store
    .all<Stored<SourceLabel & { revision: number }>>(
      'SELECT id, name, kind, readers, trusted, label_revision AS revision FROM source',
    )
    .map((row) => ({
      ...row,
      readers: JSON.parse(row.readers) as string[],
      trusted: Boolean(row.trusted),
    }));
  const fields = store
    .all<Stored<Omit<Field, 'unmasked'>>>(
      `SELECT id, source, name, table_name AS "table", load, type, property, visibility, special,
         free_text AS freeText, trusted, started_masked AS startedMasked FROM field`,
    )
    .map((row) => ({
      ...row,
      special: Boolean(row.special),
      freeText: Boolean(row.freeText),
      trusted: Boolean(row.trusted),
      startedMasked: Boolean(row.startedMasked),
      unmasked: Boolean(row.startedMasked) && row.visibility === 'visible',
    }));
  return {
    revision: store.number('SELECT label_revision FROM kb'),
    sources: new Map(sources.map((source) => [source.id, source])),
    fields: new Map(fields.map((field) => [field.id, field])),
  };
}

export function labelIndex(store: Store): LabelIndex {
  return store.remember(loadLabels);
}

export function publicLabels(store: Store): { revision: number; labels: Labels } {
  const { revision, sources, fields } = labelIndex(store);
  const labels = {
    sources: [...sources.values()].map(({ revision, ...source }) => source),
    fields: [...fields.values()].map(
      ({ table, load, type, property, startedMasked, ...field }) => field,
    ),
  };
  return { revision, labels };
}

/** Call it before writing labels, and mark the sources with what it returns. */
export function nextLabelRevision(store: Store): number {
  store.changed();
  return store.number('UPDATE kb SET label_revision = label_revision + 1 RETURNING label_revision');
}

/**
 * A write can commit between the making of a view and its use. A source whose readers were set
 * after the labels that the view was made from is forbidden until the next call.
 */
export function allowForNewLabels(store: Store, view: View, revision: number | undefined): View {
  const current = labelIndex(store);
  if (revision === undefined || revision >= current.revision) return view;
  const unjudged = [...current.sources.values()].filter(
    (source) => source.revision > revision && source.readers.length > 0,
  );
  return { ...view, forbiddenSources: [...view.forbiddenSources, ...unjudged.map(({ id }) => id)] };
}

export const STRICTNESS: Record<Visibility, number> = { visible: 0, masked: 1, hidden: 2 };

export function strictest(visibilities: Visibility[]): Visibility {
  return visibilities.reduce((a, b) => (STRICTNESS[b] > STRICTNESS[a] ? b : a), 'visible');
}

export function shownToAgents(label: Pick<FieldLabel, 'special' | 'visibility'>): Visibility {
  return label.special ? 'hidden' : label.visibility;
}
