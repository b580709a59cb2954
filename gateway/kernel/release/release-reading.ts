import type { ReleaseNotes } from '../../contract/action.ts';
import type { Reading } from '../../contract/actuator.ts';
import { SallyportError } from '../../contract/errors.ts';
import type { ReleaseRecord } from '../../contract/events/kernel.ts';
import type { Json, JsonObject } from '../../contract/json.ts';
import type { Labels } from '../../contract/labels.ts';
import { RELEASE_LIMITS } from '../../contract/limits.ts';
import type { Operation } from '../../contract/operation.ts';
import { clamp, shorten, sizeOf, type Clamped } from './clamp.ts';
import { masker } from './masked-reference.ts';
import { screenList, type Screen, type ScreenedList } from './screen-list.ts';
import { indexOf, NO_LABELS } from './view.ts';

export interface Reader {
  kb: string;
  groups: readonly string[];
  labels: Labels | undefined;
}

export interface Release {
  result: JsonObject;
  /** The exact bytes of `result`, which the audit log commits to. */
  text: string;
  notes?: ReleaseNotes;
  record: ReleaseRecord;
  names?: JsonObject;
  /** The names of the sources whose untrusted text is in it, by id. */
  taint?: Record<string, string>;
}

/** For the action's id, status and counts, which go round the result. */
const ENVELOPE_BYTES = 400;
const NAMES_IN_NOTES = 20;

/** Checks what an actuator returned, whatever the actuator did, before an agent may see it. */
export function releaseReading(
  operation: Operation,
  { result, provenance }: Reading,
  { kb, groups, labels = NO_LABELS }: Reader,
  maskKey: Buffer,
): Release {
  if (!operation.result.safeParse(result).success) {
    throw new SallyportError('internal', 'The result does not match its schema.');
  }
  let mask: Screen['mask'] | undefined;
  const screen: Screen = {
    labels,
    groups,
    mask: (...cell) => (mask ??= masker(maskKey, kb))(...cell),
  };
  const screened = { ...result };
  const lists = new Map<string, ScreenedList>();
  for (const key of operation.data ?? []) {
    const data = result[key];
    if (data === undefined) continue;
    const items: Json[] = Array.isArray(data) ? data : [data];
    const list = screenList(items, Array.isArray(data) ? provenance?.[key] : undefined, screen);
    lists.set(key, list);
    screened[key] = list.items.map(({ value }) => value);
    // A total that counts withheld items would say that they exist.
    if (list.passed < items.length && 'total' in result) screened.total = list.passed;
  }
  if (lists.size > 0) return releaseData(screened, lists, kb, labels);

  const clamped = clamp(screened, RELEASE_LIMITS.totalBytes - ENVELOPE_BYTES);
  return described(clamped, {}, {});
}

function releaseData(
  screened: JsonObject,
  lists: Map<string, ScreenedList>,
  kb: string,
  labels: Labels,
) {
  const all = [...lists.values()];
  const nameOf = (id: number) => indexOf(labels).sources.get(id)?.name ?? '';
  const forNotes = (names: string[]) =>
    [...new Set(names)].slice(0, NAMES_IN_NOTES).map((name) => shorten(name, 100));
  const masked = all.flatMap((list) => list.masked);
  const maskedNames = forNotes(masked.map(([column]) => column));
  const mayTaint = all.flatMap(({ items }) => items.flatMap(({ untrusted }) => untrusted));
  const notesBytes = sizeOf([maskedNames, forNotes(mayTaint.map(nameOf))]);
  const clamped = clamp(screened, RELEASE_LIMITS.totalBytes - ENVELOPE_BYTES - notesBytes);

  // Only what survived the clamp is recorded, and only that taints.
  const items = [...lists].flatMap(([key, list]) => {
    const kept = clamped.value[key];
    const shown = Array.isArray(kept) ? kept.length : 0;
    const total = lists.size === 1 && typeof screened.total === 'number' ? screened.total : 0;
    if (shown < list.passed) clamped.cut[key] = { shown, total: Math.max(total, list.passed) };
    return list.items.slice(0, shown);
  });
  const passages = items.flatMap(({ passage }) => (passage ? [passage] : []));
  const [shown, maskedFields] = [
    all.flatMap((list) => list.shown),
    masked.map(([, field]) => field),
  ];
  const fields = [...shown, ...maskedFields];
  const sources = unique([
    ...all.flatMap((list) => list.sources),
    ...fields.map(({ source }) => source),
    ...passages.map(([source]) => source),
  ]);
  const untrusted = unique(items.flatMap((item) => item.untrusted));
  const counts = {
    withheld: all.reduce((sum, list) => sum + list.withheld, 0),
    redactions: items.reduce((sum, item) => sum + item.redactions, 0),
  };
  const ids = (labelled: { id: number }[]) => unique(labelled.map(({ id }) => id));
  const release = described(
    clamped,
    { ...counts, masked: maskedNames, untrusted: forNotes(untrusted.map(nameOf)) },
    {
      ...counts,
      rows: items.length,
      sources,
      passages,
      fields: ids(shown),
      masked: ids(maskedFields),
    },
  );
  const named = (sourceIds: number[]) =>
    Object.fromEntries(sourceIds.map((id) => [id, nameOf(id)]));
  release.names = {
    kb,
    types: unique(all.flatMap((list) => list.types)),
    sources: named(sources),
    fields: Object.fromEntries(fields.map(({ id, name }) => [id, name])),
  };
  if (untrusted.length > 0) release.taint = named(untrusted);
  return release;
}

function unique<T>(values: T[]): T[] {
  return [...new Set(values)];
}

/** Drops zeros and empty lists, which say nothing. */
function sparse<T extends object>(facts: T): Partial<T> {
  const says = ([, value]: [string, unknown]) =>
    Array.isArray(value) ? value.length > 0 : !!value;
  return Object.fromEntries(Object.entries(facts).filter(says)) as Partial<T>;
}

export function described(
  { value, text, cut, shortenedFields }: Clamped,
  facts: ReleaseNotes,
  record: Omit<ReleaseRecord, 'bytes'>,
): Release {
  const isCut = Object.keys(cut).length > 0;
  const notes = sparse({ ...facts, shortenedFields, cut: isCut ? cut : undefined });
  return {
    result: value,
    text,
    notes: Object.keys(notes).length > 0 ? notes : undefined,
    record: {
      ...sparse(record),
      bytes: Buffer.byteLength(text),
      cut: isCut || shortenedFields > 0 ? true : undefined,
    },
  };
}
