import { counted } from '../../formats/wording.ts';
import { problemOf, savedOf, wholeScope } from '../definitions/parts.ts';
import type { Context } from '../handler.ts';
import { labelIndex } from '../store/labels.ts';
import { head } from '../store/versions.ts';
import { monitorKind, openMonitor } from './kind.ts';
import { sight } from './survey.ts';
import { dropWatch, findWatch, lastSighting, saveSighting, saveWatch } from './watch.ts';

const FROM_SOURCE = `SELECT id FROM firing WHERE ? IN (SELECT value FROM json_each(origin, '$.held'))`;

/** Drops a purged source's alerts, and each remembered key that no remaining row explains. */
export function eraseFromMonitors({ store, call }: Context, source: number): string[] {
  const scope = wholeScope(store, head(store).ontology);
  const monitors = savedOf(store, monitorKind);
  const fields = [...labelIndex(store).fields.values()];
  const purged = new Set(fields.filter((field) => field.source === source).map(({ type }) => type));
  for (const { monitor } of store.all<{ monitor: string }>('SELECT monitor FROM watch')) {
    if (!monitors.some(({ id }) => id === monitor)) dropWatch(store, monitor);
  }
  for (const saved of monitors) {
    const [watch, earlier] = [findWatch(store, saved.id), lastSighting(store, saved.id)];
    if (!watch) continue;
    // The new stamp stops a run that began before the purge from storing what it saw.
    saveWatch(store, { ...watch, fingerprint: watch.fingerprint && '' });
    if (!earlier || !saved.parts.some(({ types }) => types.some((id) => purged.has(id)))) continue;
    const { spec: watched, problem } = openMonitor(scope, saved);
    let still = new Set<string>();
    const survey = { scope, watched, nowMs: Math.min(watch.checkedMs, call.nowMs) };
    if (!problem) problemOf(() => (still = new Set(sight(survey, earlier).keys)));
    saveSighting(store, saved.id, {
      ...earlier,
      keys: earlier.keys.filter((key) => still.has(key)),
    });
  }
  const alerts = store.number(
    `SELECT count(*) FROM alert WHERE firing IN (${FROM_SOURCE})`,
    source,
  );
  store.run(`DELETE FROM firing WHERE id IN (${FROM_SOURCE})`, source);
  return alerts > 0 ? [`It erases ${counted(alerts, 'alert')} raised on the source.`] : [];
}
