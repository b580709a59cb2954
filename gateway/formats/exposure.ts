import type { AuditEvent } from '../contract/event.ts';
import type { ReleaseRecord } from '../contract/events/kernel.ts';
import { isJsonObject, type JsonObject } from '../contract/json.ts';
import type { NamedEvent } from './evidence-files.ts';

export function nameIn(names: JsonObject | undefined, key: string): string | undefined {
  const name = names?.[key];
  return typeof name === 'string' ? name : undefined;
}

/** The name that a source or a field had when it was released. */
export function nameOfId(names: JsonObject | undefined, kind: 'sources' | 'fields', id: number) {
  const byId = names?.[kind];
  return (isJsonObject(byId) ? nameIn(byId, String(id)) : undefined) ?? `#${id}`;
}

export function releaseIn(event: AuditEvent): ReleaseRecord | undefined {
  return 'release' in event ? event.release : undefined;
}

type Tally<Key extends string> = Record<Key, number>;

export type Exposure = {
  calls: Tally<'allow' | 'needs_approval' | 'deny'>;
  approvals: number;
  outcomes: Tally<string>;
  releases: Tally<'count' | 'bytes' | 'rows' | 'passages' | 'withheld' | 'redactions'>;
  sources: { kb: string; name: string; releases: number }[];
  types: string[];
  fields: string[];
  masked: string[];
};

function addTo<Key extends string>(tally: Tally<Key>, more: Tally<Key>): void {
  for (const key in more) tally[key] = (tally[key] ?? 0) + more[key];
}

/** Adds up what agents were shown and what came of their calls. Lists keep the order of first sight. */
export function tallyExposure() {
  const calls = { allow: 0, needs_approval: 0, deny: 0 };
  const releases = { count: 0, bytes: 0, rows: 0, passages: 0, withheld: 0, redactions: 0 };
  const outcomes: Record<string, number> = {};
  const sources = new Map<string, Exposure['sources'][number]>();
  const types = new Set<string>();
  const fields = new Set<string>();
  const masked = new Set<string>();
  let approvals = 0;

  function addSource(kb: string, name: string, count: number): void {
    const key = `${kb}\n${name}`;
    const source = sources.get(key);
    if (source) source.releases += count;
    else sources.set(key, { kb, name, releases: count });
  }

  function addRelease(release: ReleaseRecord, names: JsonObject | undefined): void {
    releases.count += 1;
    releases.bytes += release.bytes;
    if (!release.passages) releases.rows += release.rows ?? 0;
    releases.passages += release.passages?.length ?? 0;
    releases.withheld += release.withheld ?? 0;
    releases.redactions += release.redactions ?? 0;
    const kb = nameIn(names, 'kb') ?? '';
    for (const id of release.sources ?? []) addSource(kb, nameOfId(names, 'sources', id), 1);
    for (const id of release.fields ?? []) fields.add(nameOfId(names, 'fields', id));
    for (const id of release.masked ?? []) masked.add(nameOfId(names, 'fields', id));
    for (const type of Array.isArray(names?.types) ? names.types : []) {
      if (typeof type === 'string') types.add(type);
    }
  }

  return {
    add({ event, names }: NamedEvent): void {
      const release = releaseIn(event);
      if (release) addRelease(release, names);
      if (event.type === 'call') calls[event.verdict] += 1;
      else if (event.type === 'action.approved') approvals += 1;
      else if (event.type === 'action.finished') {
        outcomes[event.status] = (outcomes[event.status] ?? 0) + 1;
      }
    },
    /** Adds the tally of the events that come next. */
    merge(next: Exposure): void {
      addTo(calls, next.calls);
      addTo(releases, next.releases);
      addTo(outcomes, next.outcomes);
      approvals += next.approvals;
      for (const source of next.sources) addSource(source.kb, source.name, source.releases);
      for (const type of next.types) types.add(type);
      for (const field of next.fields) fields.add(field);
      for (const field of next.masked) masked.add(field);
    },
    result: (): Exposure => ({
      calls,
      approvals,
      outcomes,
      releases,
      sources: [...sources.values()],
      types: [...types],
      fields: [...fields],
      masked: [...masked],
    }),
  };
}
