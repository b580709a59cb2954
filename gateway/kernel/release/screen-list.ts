import { isJsonObject, type Json, type JsonObject } from '../../contract/json.ts';
import type { FieldLabel, Labels, Provenance, SourceLabel } from '../../contract/labels.ts';
import { RELEASE_LIMITS } from '../../contract/limits.ts';
import { mayRead } from '../../formats/card-readers.ts';
import { redacted } from './redacted.ts';
import { indexOf, visibilityOf } from './view.ts';

export interface Screen {
  labels: Labels;
  groups: readonly string[];
  mask(field: number, row: Json): string;
}

/** One item as it may be shown, with what showing it would expose. */
interface ScreenedItem {
  value: JsonObject;
  redactions: number;
  /** The sources whose untrusted text it holds. */
  untrusted: number[];
  passage?: [source: number, passage: number];
}

export interface ScreenedList {
  items: ScreenedItem[];
  /** How many items passed, before the clamp on rows. */
  passed: number;
  withheld: number;
  /** What every item derives from. */
  sources: number[];
  types: string[];
  columns: { column: string; field: FieldLabel; isMasked: boolean }[];
}

function readable({ labels, groups }: Screen, id: number | undefined): SourceLabel | undefined {
  const source = id === undefined ? undefined : indexOf(labels).sources.get(id);
  return source && mayRead(source, groups) ? source : undefined;
}

function emptyList(withheld: number): ScreenedList {
  return { items: [], passed: 0, withheld, sources: [], types: [], columns: [] };
}

interface ColumnRule {
  fields: FieldLabel[];
  masked: FieldLabel | undefined;
  /** A person has unmasked every field in it, so it is not redacted. */
  isCleared: boolean;
  untrusted: number[];
}

/** A column is as strict as the strictest field that it derives from. */
function columnRule(screen: Screen, ids: number[]): ColumnRule | undefined {
  const known = indexOf(screen.labels).fields;
  const rule: ColumnRule = {
    fields: [],
    masked: undefined,
    isCleared: ids.length > 0,
    untrusted: [],
  };
  for (const id of ids) {
    const field = known.get(id);
    if (!field || visibilityOf(field) === 'hidden' || !readable(screen, field.source))
      return undefined;
    rule.fields.push(field);
    if (field.visibility !== 'visible') rule.masked ??= field;
    if (!field.unmasked) rule.isCleared = false;
    if (field.freeText && !field.trusted) rule.untrusted.push(field.source);
  }
  return rule;
}

function screenRows(rows: Json[], from: Extract<Provenance, { kind: 'rows' }>, screen: Screen) {
  const { sources, types } = from;
  if (sources.length === 0 || !sources.every((id) => readable(screen, id))) {
    return emptyList(rows.length);
  }
  const objects = rows.filter(isJsonObject);
  const list = {
    ...emptyList(rows.length - objects.length),
    passed: objects.length,
    sources,
    types,
  };
  const rules = new Map<string, ColumnRule | undefined>();
  for (const [column, ids] of Object.entries(from.columns)) {
    const rule = columnRule(screen, ids);
    rules.set(column, rule);
    if (rule?.masked) list.columns.push({ column, field: rule.masked, isMasked: true });
    else
      for (const field of rule?.fields ?? []) list.columns.push({ column, field, isMasked: false });
  }

  for (const row of objects.slice(0, RELEASE_LIMITS.rows)) {
    const item: ScreenedItem = { value: {}, redactions: 0, untrusted: [] };
    const cells: [string, Json][] = [];
    for (const [column, value = null] of Object.entries(row)) {
      const rule = rules.get(column);
      if (!rule) list.withheld += 1;
      else if (rule.masked) cells.push([column, screen.mask(rule.masked.id, value)]);
      else {
        cells.push([column, rule.isCleared ? value : redacted(value, item)]);
        if (value !== null) item.untrusted.push(...rule.untrusted);
      }
    }
    item.value = Object.fromEntries(cells);
    list.items.push(item);
  }
  return list;
}

function screenPassages(
  hits: Json[],
  from: Extract<Provenance, { kind: 'passages' }>,
  screen: Screen,
) {
  const list = emptyList(0);
  for (const [index, hit] of hits.entries()) {
    const origin = from.items[index];
    const source = readable(screen, origin?.source);
    // A table's values pass only as rows, under its fields' labels.
    if (!origin || source?.kind !== 'document' || !isJsonObject(hit)) {
      list.withheld += 1;
    } else if (++list.passed <= RELEASE_LIMITS.rows) {
      const untrusted = source.trusted ? [] : [source.id];
      const item: ScreenedItem = { value: {}, redactions: 0, untrusted };
      item.passage = [source.id, origin.passage];
      item.value = redacted(hit, item) as JsonObject;
      list.items.push(item);
    }
  }
  return list;
}

/** Authority, fields, redaction and the clamp on rows, for one list of data from an actuator. */
export function screenList(
  list: Json[],
  from: Provenance | undefined,
  screen: Screen,
): ScreenedList {
  if (from?.kind === 'rows') return screenRows(list, from, screen);
  if (from?.kind === 'passages') return screenPassages(list, from, screen);
  return emptyList(list.length);
}
