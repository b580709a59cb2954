import { SallyportError } from '../../contract/errors.ts';
import type { Watched } from '../../contract/knowledge/monitors.ts';
import { SAVED_LIMITS } from '../../contract/limits.ts';
import { describeThreshold } from '../../formats/query-wording.ts';
import { savedOf, sourcesOfPart, wholeScope } from '../definitions/parts.ts';
import type { Saved } from '../definitions/saved.ts';
import { Speller } from '../definitions/speller.ts';
import { valuesDigest } from '../ontology/lineage.ts';
import { present, stableId } from '../ontology/model.ts';
import { outputCell, planQuery } from '../query/run-query.ts';
import { kbRow, type Shelf } from '../store/shelf.ts';
import type { Store } from '../store/store.ts';
import { type Firing, type Origin, raise } from './alerts.ts';
import { monitorKind, openMonitor } from './kind.ts';
import { mainAt, nextMoment } from './moments.ts';
import {
  answerQuery,
  baselineOf,
  newKeys,
  rowsWithKeys,
  sight,
  type Sighting,
  type Survey,
  watchesObjects,
} from './survey.ts';
import { findWatch, lastSighting, saveSighting, saveWatch, type Watch } from './watch.ts';

export interface MonitorRun {
  kb: string;
  monitor: string;
  nowMs: number;
  /** Why its last try was ended from outside. It is recorded in place of running again. */
  failure?: string;
}

interface Finding {
  fingerprint: string;
  problem: string | null;
  sighting?: Sighting;
  firing?: Pick<Firing, 'cause' | 'message' | 'origin' | 'rows'>;
}

function owed(store: Store, saved: Saved<Watched>, nowMs: number) {
  const watch = findWatch(store, saved.id);
  const moment = watch && nextMoment(store, watch, present(saved.parts[0]).spec, nowMs);
  return moment && { watch, moment };
}

export function dueMonitors(shelf: Shelf, nowMs: number): MonitorRun[] {
  return shelf.all().flatMap((store) =>
    store.transact('read', () =>
      savedOf(store, monitorKind)
        .filter((saved) => saved.isLive && owed(store, saved, nowMs))
        .map(({ id }) => ({ kb: present(kbRow(store)).name, monitor: id, nowMs })),
    ),
  );
}

function originOf({ scope, watched }: Survey, saved: Saved<Watched>): Origin {
  const speller = new Speller(scope);
  speller.query(watchesObjects(watched) ? { ...watched.query, select: [] } : watched.query);
  const used = [...speller.used];
  const part = present(saved.parts[0]);
  return {
    sources: sourcesOfPart(scope, part),
    held: sourcesOfPart(scope, { ...part, sources: [] }),
    types: used.map(([{ name }]) => name),
    deciding: used.flatMap(([type, ids]) => [...ids].flatMap((id) => scope.fields(type, id))),
    columns: [],
  };
}

function evaluate(survey: Survey, saved: Saved<Watched>, watch: Watch): Finding {
  const { scope, watched, nowMs } = survey;
  const { query, threshold } = watched;
  const { sql, columns } = planQuery(scope, answerQuery(scope, watched), nowMs);
  const types = present(saved.parts[0]).types.map((id) => present(scope.ontology.types[id]));
  const data = types.map((type) => [type.key, valuesDigest(type, Object.keys(type.properties))]);
  const fingerprint = stableId(sql, data);
  if (fingerprint === watch.fingerprint) return { fingerprint, problem: null };

  const earlier = lastSighting(scope.store, saved.id);
  const now = sight(survey, earlier);
  const keys = newKeys(earlier ?? baselineOf(watched, now), now);
  const { key } = scope.type(query.type);
  const hasNewKey =
    now.identity.length > 0 && key.length > 0 && String(key) !== String(now.identity);
  const finding = { fingerprint, problem: null, sighting: hasNewKey ? sight(survey) : now };
  if (keys.length === 0) return finding;
  const rows = rowsWithKeys(survey, { ...now, keys }).map((row) =>
    columns.map((column, at) => outputCell(row[at] ?? null, column)),
  );
  const message = threshold
    ? `The ${describeThreshold(query, threshold)}.`
    : `${watchesObjects(watched) ? 'An object' : 'A group'} of ${query.type} newly matches.`;
  const origin = {
    ...originOf(survey, saved),
    columns: columns.map(({ name, fields }) => ({ name, fields })),
  };
  return { ...finding, firing: { cause: threshold ? 'crossing' : 'match', message, origin, rows } };
}

/** A monitor that has stopped working must not look like one with nothing to report. */
function trouble(survey: Survey, saved: Saved<Watched>, watch: Watch, problem: string): Finding {
  const finding = { fingerprint: '', problem };
  if (watch.problem !== null) return finding;
  const message = `It cannot run. ${problem}`;
  return {
    ...finding,
    firing: { cause: 'problem', message, origin: originOf(survey, saved), rows: [[]] },
  };
}

function examine(store: Store, { monitor, nowMs, failure }: MonitorRun) {
  const saved = savedOf(store, monitorKind).find(({ id }) => id === monitor);
  const due = saved && owed(store, saved, nowMs);
  if (!due) return undefined;
  const { watch, moment } = due;
  // One that fails twice running would spend as long again on each run that it has missed.
  const skipsAhead = failure !== undefined && watch.problem !== null;
  const { version, ontology } = mainAt(store, skipsAhead ? Infinity : moment.version);
  const scope = wholeScope(store, ontology);
  const { spec: watched, problem = failure } = openMonitor(scope, saved);
  const survey = { scope, watched, nowMs: skipsAhead ? nowMs : moment.atMs };
  const run = { name: saved.name, watch, version, atMs: survey.nowMs };
  if (problem) return { ...run, ...trouble(survey, saved, watch, problem) };
  try {
    return { ...run, ...evaluate(survey, saved, watch) };
  } catch (error) {
    if (!(error instanceof SallyportError)) throw error;
    return { ...run, ...trouble(survey, saved, watch, error.message) };
  }
}

/**
 * Makes the earliest run that a monitor is owed, and returns the sources of any alerts. It queries
 * on a snapshot, so no write waits for it, and stores its alerts and its progress together.
 */
export function runMonitor(shelf: Shelf, run: MonitorRun): { sources?: number[]; isPutOff?: true } {
  const store = shelf.open(run.kb);
  const found = store.transact('read', () => examine(store, run));
  if (!found) return {};
  const { name, watch, version, atMs, fingerprint, problem, sighting, firing } = found;
  const stored = store.writeUnlessBusy(SAVED_LIMITS.lockWaitMs, () => {
    if (findWatch(store, run.monitor)?.stamp !== watch.stamp) return {};
    saveWatch(store, { ...watch, checkedVersion: version, checkedMs: atMs, fingerprint, problem });
    if (sighting) saveSighting(store, run.monitor, sighting);
    if (firing) raise(store, { ...firing, monitor: name, version, atMs });
    return { sources: firing?.origin.sources };
  });
  return stored ?? { isPutOff: true };
}
