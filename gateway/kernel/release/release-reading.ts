import type { ReleaseNotes } from '../../contract/action.ts';
import type { Reading } from '../../contract/actuator.ts';
import { SallyportError } from '../../contract/errors.ts';
import type { ReleaseRecord } from '../../contract/events/kernel.ts';
import type { Json, JsonObject } from '../../contract/json.ts';
import type { Labels } from '../../contract/labels.ts';
import { RELEASE_LIMITS } from '../../contract/limits.ts';
import type { Operation } from '../../contract/operation.ts';
import { compiled } from '../gate/compiled.ts';
import { clamp, sizeOf, type Clamped } from './clamp.ts';
import { exposureOf, type Exposure } from './exposure.ts';
import { masker } from './masked-reference.ts';
import { redacted } from './redacted.ts';
import { screenList, type Screen, type ScreenedList } from './screen-list.ts';
import { NO_LABELS } from './view.ts';

export interface Reader {
  kb: string;
  groups: readonly string[];
  labels: Labels | undefined;
}

export interface Release extends Partial<Pick<Exposure, 'names' | 'taint'>> {
  result: JsonObject;
  /** The exact bytes of `result`, which the audit log commits to. */
  text: string;
  notes?: ReleaseNotes;
  record: ReleaseRecord;
}

/** For the action's id, status and counts, which go round the result. */
export const ENVELOPE_BYTES = 400;

/** Checks what an actuator returned, whatever the actuator did, before an agent may see it. */
export function releaseReading(
  operation: Operation,
  { result, provenance }: Reading,
  { kb, groups, labels = NO_LABELS }: Reader,
  maskKey: Buffer,
): Release {
  if (!compiled(operation.result).safeParse(result).success) {
    throw new SallyportError('internal', 'The result does not match its schema.');
  }
  let mask: Screen['mask'] | undefined;
  const screen: Screen = {
    labels,
    groups,
    mask: (...cell) => (mask ??= masker(maskKey, kb))(...cell),
  };
  // People type anything into names, descriptions and saved queries, so metadata is redacted too.
  const inMetadata = { redactions: 0 };
  const screened = { ...result };
  for (const [key, value] of Object.entries(result)) {
    if (value !== undefined && !operation.data?.includes(key))
      screened[key] = redacted(value, inMetadata);
  }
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
  const bytes = RELEASE_LIMITS.totalBytes - ENVELOPE_BYTES;
  if (lists.size === 0) return released(clamp(screened, bytes), undefined, inMetadata.redactions);

  const whole = exposureOf(lists.values(), kb, labels);
  const clamped = clamp(screened, bytes - sizeOf(whole.notes));
  const total = lists.size === 1 && typeof screened.total === 'number' ? screened.total : 0;
  for (const [key, list] of lists) {
    const kept = clamped.value[key];
    const shown = Array.isArray(kept) ? kept.length : 0;
    if (shown < list.passed) clamped.cut[key] = { shown, total: Math.max(total, list.passed) };
    list.items.length = shown;
  }
  // Only what survived the clamp is recorded, and only that taints.
  return released(
    clamped,
    clamped.value === screened ? whole : exposureOf(lists.values(), kb, labels),
    inMetadata.redactions,
  );
}

export function released(
  { value, text, cut, shortenedFields }: Clamped,
  exposure?: Exposure,
  moreRedactions = 0,
): Release {
  const notes: ReleaseNotes = { ...exposure?.notes };
  const record: ReleaseRecord = { bytes: Buffer.byteLength(text), ...exposure?.record };
  if (Object.keys(cut).length > 0) notes.cut = cut;
  if (shortenedFields > 0) notes.shortenedFields = shortenedFields;
  if (moreRedactions > 0)
    record.redactions = notes.redactions = (notes.redactions ?? 0) + moreRedactions;
  if (notes.cut || notes.shortenedFields) record.cut = true;
  const { names, taint } = exposure ?? {};
  return {
    result: value,
    text,
    record,
    names,
    taint,
    notes: Object.keys(notes).length > 0 ? notes : undefined,
  };
}
