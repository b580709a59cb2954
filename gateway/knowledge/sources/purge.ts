import { SallyportError } from '../../contract/errors.ts';
import { restamp, scopeOn } from '../branches/branch.ts';
import { fixStates } from '../corrections/conflicts.ts';
import { typeIn } from '../corrections/correction.ts';
import { eraseFromSaved } from '../definitions/erase.ts';
import type { Write } from '../handler.ts';
import { eraseFromMonitors } from '../monitors/erase.ts';
import { type Edit, makeEdit } from '../ontology/edit.ts';
import { type Match, type ObjectType, type Ontology, present } from '../ontology/model.ts';
import { changeMain } from '../ontology/outcome.ts';
import { matchSql, rowsOf } from '../ontology/value-sql.ts';
import { type Field, labelIndex } from '../store/labels.ts';
import { layouts, loadTable } from '../store/layout.ts';
import { dropTable, saveLayout } from '../store/materialise.ts';
import type { Store } from '../store/store.ts';
import { findSource } from './source.ts';
import { removalSummary, removeLoads, withStatus } from './withdraw.ts';

/** Fixes and merges quote the rows that they were made on. Those that no other row explains go. */
function forgetCorrections(store: Store, type: ObjectType, draft: ObjectType): void {
  const rows = rowsOf(store, type);
  const exists = (match: Match) =>
    store.number(`SELECT 1 FROM ${rows.table} t WHERE ${matchSql(rows, match)} LIMIT 1`);
  const inForce = fixStates(store, type).filter(
    ({ fix, found }) => found?.source === fix.replaced && (!fix.donor || exists(fix.donor)),
  );
  const kept = new Set(inForce.map(({ step }) => step));
  for (const { id, steps } of Object.values(type.properties)) {
    for (const [stepId, step] of Object.entries(steps)) {
      if ('rule' in step || kept.has(stepId)) continue;
      present(draft.properties[id]).steps[stepId] = {
        fix: { match: {}, replaced: null, value: null, dropped: true },
      };
    }
  }
  for (const [id, removal] of Object.entries(type.removals)) {
    if ('duplicatesBy' in removal) continue;
    const merged = removal.merged.filter(exists);
    if (merged.length === 0 || !exists(removal.keep)) delete draft.removals[id];
    else if (merged.length < removal.merged.length) draft.removals[id] = { ...removal, merged };
  }
}

/** Stored corrections may hold copies of its values. They are worked out again from what is left. */
function clearSlots(store: Store, table: string): void {
  const layout = layouts(store).get(table);
  if (!layout?.slots.length) return;
  store.db.exec(
    `UPDATE ${table} SET ${layout.slots.map(({ column }) => `${column} = NULL`).join()}`,
  );
  saveLayout(store, table, {
    ...layout,
    slots: layout.slots.map((slot) => ({ ...slot, digest: null })),
  });
}

function eraseFromBranches(store: Store, source: number, typeIds: Set<string>): void {
  const writes = store.all<{ branch: number; number: number; edits: string }>(
    'SELECT * FROM branch_write',
  );
  for (const { branch, number, edits: stored } of writes) {
    const edits = JSON.parse(stored) as Edit[];
    const kept = edits.filter(
      ({ summary, patches }) =>
        !summary.sources.includes(source) &&
        !patches.some(({ path }) => typeIds.has(path[1] ?? '')),
    );
    if (kept.length === edits.length) continue;
    store.run(
      'UPDATE branch_write SET edits = ? WHERE branch = ? AND number = ?',
      JSON.stringify(kept),
      branch,
      number,
    );
    restamp(store, branch, kept.length - edits.length);
  }
}

function erase(store: Store, source: number, fields: Field[], remaining: Ontology): void {
  const typeIds = new Set(fields.map(({ type }) => type));
  for (const load of new Set(fields.map((field) => field.load))) dropTable(store, loadTable(load));
  for (const field of labelIndex(store).fields.values()) {
    if (typeIds.has(field.type)) clearSlots(store, loadTable(field.load));
  }
  for (const id of typeIds) {
    const type = remaining.types[id];
    if (type) clearSlots(store, rowsOf(store, type).table);
    store.run('UPDATE version SET edits = NULL WHERE instr(edits, ?)', id);
  }
  store.run(
    `UPDATE version SET edits = NULL WHERE ? IN (
       SELECT id.value FROM json_each(summaries) summary, json_each(summary.value, '$.sources') id)`,
    source,
  );
  eraseFromBranches(store, source, typeIds);
  store.run('DELETE FROM passage WHERE source = ?', source);
  store.run(`UPDATE source SET captions = '[]' WHERE id = ?`, source);
  store.run('UPDATE kb SET needs_scrub = 1');
}

export const purgeSource: Write<'source.purge'> = {
  run(input, context) {
    const { store } = context;
    const scope = scopeOn(context);
    const source = findSource(scope, input.source);
    if (source.status === 'purged')
      throw new SallyportError('conflict', `${source.name} is already purged.`);
    const fields = [...labelIndex(store).fields.values()].filter(
      (field) => field.source === source.id,
    );
    const summary = removalSummary(scope, source, `Purge ${source.name}`);
    const unloaded = makeEdit(scope.ontology, summary, (draft) => removeLoads(draft, source.id));
    const survivors = Object.values(unloaded.ontology.types).filter(({ id }) =>
      fields.some(({ type }) => type === id),
    );
    const { ontology } = makeEdit(unloaded.ontology, summary, (draft) => {
      for (const type of survivors) forgetCorrections(store, type, typeIn(draft, type));
    });
    const description = `Purge ${source.name}: erase its content for good, and keep its hash.`;
    const { result, basis, card } = withStatus(
      context,
      changeMain(context, { ontology, edits: [{ summary, patches: [] }] }, description),
      [source],
      'purged',
    );
    // The card compares rows that are about to be erased.
    const shown = card();
    const warnings = [
      'This cannot be undone, and nor can earlier changes to its types. Drafts on those types are dropped.',
      'Backups, exports and the original file still hold the content.',
      ...survivors.map(
        ({ name }) =>
          `${name} keeps its corrections to whole properties. Check that none quotes the source.`,
      ),
    ];
    erase(store, source.id, fields, ontology);
    const saved = eraseFromSaved(context, source.id, scope.ontology);
    warnings.push(...saved, ...eraseFromMonitors(context, source.id));
    const diff = shown.diff.map(({ samples, ...line }) => line);
    // By its hash, the ledger also finds the cards for this file that were never approved.
    const files = source.sha256 ? [{ sha256: source.sha256, readers: [] }] : [];
    return {
      result,
      basis: () => [basis(), saved],
      card: () => ({ ...shown, diff, files, warnings: [...warnings, ...(shown.warnings ?? [])] }),
    };
  },
};
