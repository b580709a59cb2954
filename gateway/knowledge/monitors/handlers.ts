import type { monitorOperations } from '../../contract/knowledge/monitors.ts';
import {
  factsOf,
  findVisible,
  listVisible,
  savedScope,
  wholeScope,
  working,
} from '../definitions/parts.ts';
import { writesOf } from '../definitions/writes.ts';
import type { Handlers, Read } from '../handler.ts';
import { runQuery } from '../query/run-query.ts';
import { head } from '../store/versions.ts';
import { acknowledgeAlerts, listAlerts } from './alerts.ts';
import { monitorKind, openMonitor } from './kind.ts';
import { answerQuery, baselineOf, newKeys, sight } from './survey.ts';
import { findWatch, lastSighting } from './watch.ts';

const list: Read<'monitor.list'> = (input, context) => {
  const listed = listVisible(savedScope(context, input.branch), monitorKind, input);
  const monitors = listed.map(({ saved, first }) => {
    const watch = input.branch === undefined ? findWatch(context.store, saved.id) : undefined;
    const problem = first.problem ?? watch?.problem;
    return {
      ...factsOf(saved),
      ...first.spec,
      enabled: saved.isLive,
      ...(watch && { checkedAt: new Date(watch.checkedMs).toISOString() }),
      ...(problem && { problem }),
    };
  });
  return { result: { monitors } };
};

const check: Read<'monitor.check'> = ({ branch, name }, context) => {
  const { store } = context;
  const { nowMs } = context.call;
  const seen = savedScope(context, branch);
  const { saved, first } = findVisible(seen, monitorKind, name);
  const watched = working(saved, first);

  /** A draft would start from main as it is, even when it is tried on a branch. */
  function startOnMain() {
    const scope = wholeScope(store, head(store).ontology);
    const { spec, problem } = openMonitor(scope, saved);
    return problem ? undefined : baselineOf(spec, sight({ scope, watched: spec, nowMs }));
  }

  const earlier = lastSighting(store, saved.id) ?? startOnMain();
  const now = sight({ scope: wholeScope(store, seen.ontology), watched, nowMs }, earlier);
  const wouldRaise = newKeys(earlier ?? baselineOf(watched, now), now).length;
  const { result, provenance } = runQuery(seen, answerQuery(seen, watched), nowMs);
  return { result: { ...result, matching: now.keys.length, wouldRaise }, provenance };
};

const writes = writesOf(monitorKind);
const { undo } = writes;

export const monitorHandlers: Handlers<typeof monitorOperations> = {
  'monitor.save': {
    run: ({ kb, name, description, enabled, ...watched }, context) =>
      writes.save(context, { name, description, specs: [watched] }, enabled),
    undo,
  },
  'monitor.enable': { run: ({ name }, context) => writes.setLive(context, name, true), undo },
  'monitor.disable': { run: ({ name }, context) => writes.setLive(context, name, false), undo },
  'monitor.delete': {
    run: ({ name, enabled }, context) => writes.remove(context, name, enabled),
    undo,
  },
  'monitor.list': list,
  'monitor.check': check,
  'monitor.alerts': listAlerts,
  'monitor.acknowledge': acknowledgeAlerts,
};
