import type { ReleaseNotes } from '../../contract/action.ts';
import type { ReleaseRecord } from '../../contract/events/kernel.ts';
import type { JsonObject } from '../../contract/json.ts';
import type { Labels } from '../../contract/labels.ts';
import { shorten } from './clamp.ts';
import type { ScreenedList } from './screen-list.ts';
import { indexOf } from './view.ts';

/** What showing some lists of data exposes, as the agent, the log and its session each need it. */
export interface Exposure {
  notes: ReleaseNotes;
  record: Omit<ReleaseRecord, 'bytes'>;
  names: JsonObject;
  /** The names of the sources whose untrusted text is in it, by id. */
  taint?: Record<string, string>;
}

const NAMES_IN_NOTES = 20;
const NAME_CHARS = 100;

function forNotes(names: Iterable<string>): string[] {
  return [...names].slice(0, NAMES_IN_NOTES).map((name) => shorten(name, NAME_CHARS));
}

/** Zeros and empty lists are left out, since they say nothing. */
export function exposureOf(lists: Iterable<ScreenedList>, kb: string, labels: Labels): Exposure {
  const known = indexOf(labels).sources;
  const sources: Record<string, string> = {};
  const fields: Record<string, string> = {};
  const types = new Set<string>();
  const [shown, masked, maskedColumns] = [new Set<number>(), new Set<number>(), new Set<string>()];
  const passages: [number, number][] = [];
  const cite = (source: number) => (sources[source] = known.get(source)?.name ?? '');
  let [rows, withheld, redactions] = [0, 0, 0];
  let taint: Exposure['taint'];

  for (const list of lists) {
    rows += list.items.length;
    withheld += list.withheld;
    list.sources.forEach(cite);
    for (const type of list.types) types.add(type);
    for (const { column, field, isMasked } of list.columns) {
      cite(field.source);
      fields[field.id] = field.name;
      (isMasked ? masked : shown).add(field.id);
      if (isMasked) maskedColumns.add(column);
    }
    for (const item of list.items) {
      redactions += item.redactions;
      for (const source of item.untrusted) (taint ??= {})[source] = cite(source);
      if (!item.passage) continue;
      cite(item.passage[0]);
      passages.push(item.passage);
    }
  }

  const notes: ReleaseNotes = {};
  const record: Exposure['record'] = { rows, sources: Object.keys(sources).map(Number) };
  if (shown.size > 0) record.fields = [...shown];
  if (passages.length > 0) record.passages = passages;
  if (masked.size > 0) [record.masked, notes.masked] = [[...masked], forNotes(maskedColumns)];
  if (withheld > 0) record.withheld = notes.withheld = withheld;
  if (redactions > 0) record.redactions = notes.redactions = redactions;
  if (taint) notes.untrusted = forNotes(Object.values(taint));
  return { notes, record, taint, names: { fields, kb, sources, types: [...types] } };
}
