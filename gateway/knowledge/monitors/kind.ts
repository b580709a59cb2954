import { isDeepStrictEqual } from 'node:util';
import type { DiffEntry } from '../../contract/action.ts';
import { SallyportError } from '../../contract/errors.ts';
import type { Watched } from '../../contract/knowledge/monitors.ts';
import { SAVED_LIMITS } from '../../contract/limits.ts';
import { describeQuery, describeSchedule, describeTrigger } from '../../formats/query-wording.ts';
import { counted, listed } from '../../formats/wording.ts';
import type { Consequence, Kind } from '../definitions/kind.ts';
import { type Opened, openPart, savedScope, wholeScope } from '../definitions/parts.ts';
import type { Saved } from '../definitions/saved.ts';
import type { WriteContext } from '../handler.ts';
import { isNumeric } from '../ontology/convert.ts';
import { present, propertyName } from '../ontology/model.ts';
import type { Scope } from '../ontology/scope.ts';
import { planQuery, runQuery } from '../query/run-query.ts';
import { head } from '../store/versions.ts';
import {
  answerQuery,
  baselineOf,
  sight,
  type Sighting,
  type Survey,
  watchesObjects,
} from './survey.ts';
import { dropWatch, saveSighting, saveWatch } from './watch.ts';

const SAMPLES = 5;

export function everyMinutesOf({ everyMinutes }: Watched): number {
  return everyMinutes ?? SAVED_LIMITS.defaultEveryMinutes;
}

export function openMonitor(scope: Scope, { parts }: Saved<Watched>): Opened<Watched> {
  return openPart(scope, monitorKind, present(parts[0]));
}

function check(scope: Scope, watched: Watched, nowMs: number): void {
  const { columns } = planQuery(scope, answerQuery(scope, watched), nowMs);
  if (!watched.threshold) return;
  const isOneNumber =
    (watched.query.aggregate?.length ?? 0) <= 1 && isNumeric(present(columns.at(-1)).type);
  if (isOneNumber) return;
  throw new SallyportError(
    'invalid_input',
    'A threshold needs one number. Give the query one numeric aggregate, or none to count.',
  );
}

function firstRows({ scope, watched, nowMs }: Survey): DiffEntry['samples'] {
  if (!watched.threshold) return undefined;
  const query = { ...answerQuery(scope, watched), limit: SAMPLES };
  const { rows, columns } = runQuery(scope, query, nowMs).result;
  const { name } = present(columns.at(-1));
  return rows.map(({ [name]: after = null, ...group }) => ({
    object: Object.values(group).join(', ') || name,
    before: null,
    after,
  }));
}

function outlook(watched: Watched, matching: number): string {
  if (watched.threshold) {
    return matching > 0
      ? `It would fire now, with ${counted(matching, 'alert')}.`
      : 'It would not fire now.';
  }
  const noun = watchesObjects(watched) ? 'object' : 'group';
  const already = counted(matching, `${noun} already matches`, `${noun}s already match`);
  return `It would not fire now: ${already}, and each other one that comes to match will alert.`;
}

function identityWarnings(seen: Scope, { query }: Watched, { identity }: Sighting): string[] {
  const type = seen.type(query.type);
  if (identity.length === 0 || type.key.length > 0) return [];
  const isOpen = identity.every((id) => seen.access(type, id) === 'visible');
  const names = identity.map((id) => propertyName(type, id));
  const by = isOpen ? listed(names) : 'their values';
  return [
    `${type.name} has no key, so its objects are told apart by ${by}. ` +
      'One that changes there alerts again.',
  ];
}

function startWatching(context: WriteContext, saved: Saved<Watched>): Consequence {
  const { store, call } = context;
  const { version, ontology } = head(store);
  const scope = wholeScope(store, ontology);
  const { spec: watched, problem } = openMonitor(scope, saved);
  const start = {
    checkedVersion: version,
    checkedMs: call.nowMs,
    fingerprint: null,
    problem: null,
  };
  saveWatch(store, { monitor: saved.id, ...start });
  if (problem) return { sentence: 'It cannot run as it is.', basis: null, diff: [] };

  const survey = { scope, watched, nowMs: call.nowMs };
  const sighting = sight(survey);
  saveSighting(store, saved.id, baselineOf(watched, sighting));
  const subject = `${watched.threshold ? 'Past the threshold' : 'Matches'} of ${saved.name} now`;
  const samples = context.isPreview ? firstRows(survey) : undefined;
  return {
    sentence: outlook(watched, sighting.keys.length),
    // An object that came to match while the card waited would otherwise never alert.
    basis: sighting.keys.toSorted(),
    diff: [
      { subject, before: null, after: String(sighting.keys.length), ...(samples && { samples }) },
    ],
    warnings: identityWarnings(savedScope(context), watched, sighting),
  };
}

function follow(context: WriteContext, was?: Saved<Watched>, now?: Saved<Watched>) {
  const scope = savedScope(context);
  const [asked, asks] = [was, now].map((saved) => {
    if (!saved?.isLive) return undefined;
    const { spec, problem } = openMonitor(scope, saved);
    const query = watchesObjects(spec) ? [spec.query.type, spec.query.where] : spec.query;
    return [query, spec.threshold, problem];
  });
  if (asks && isDeepStrictEqual(asked, asks)) {
    return { sentence: 'It would not fire now, as it watches the same.', basis: null, diff: [] };
  }
  if (was) dropWatch(context.store, was.id);
  return now?.isLive ? startWatching(context, now) : undefined;
}

export const monitorKind: Kind<Watched> = {
  noun: 'monitor',
  live: { state: 'enabled', on: 'Enable', off: 'Disable' },
  respell: (speller, watched) => ({ ...watched, query: speller.query(watched.query) }),
  check,
  follow,
  describe(specs, show) {
    const watched = present(specs[0]);
    return {
      Query: describeQuery(watched.query, show),
      Alerts: describeTrigger(watched),
      Schedule: describeSchedule(everyMinutesOf(watched)),
    };
  },
};
