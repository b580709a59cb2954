import { isPending, type Step } from '../../contract/action.ts';
import type { Core } from '../core.ts';
import type { ActionRecord, Purged } from './actions.ts';
import { fail } from './finish.ts';
import { withoutValues } from './present.ts';

// Everything in this file is called inside a commit.

export interface Erasure {
  kb: string;
  sources: number[];
}

/** With no card, nothing says which sources a draft or a stored read involved. */
function mayTouch({ manifest }: ActionRecord, { sources, files = [] }: Purged): boolean {
  if (!manifest) return true;
  const { touches } = manifest.preview;
  return (
    touches.sources.some((source) => sources.includes(source)) ||
    (touches.files ?? []).some(({ sha256 }) => files.some((file) => file.sha256 === sha256))
  );
}

function erase(core: Core, record: ActionRecord, purged: Purged): void {
  const { id, kb = '', manifest, frozen, status } = record;
  if (!mayTouch(record, purged)) return;
  if (!frozen) {
    if (record.result) core.actions.update({ ...record, result: undefined });
    return;
  }
  // One that is under way needs its input until it has a card or an outcome.
  if (status === 'preparing' || status === 'dispatching')
    return core.actions.oweErasure(id, purged);

  const emptied = ({ operation }: Step): Step => ({ operation, input: { kb } });
  const [call, steps] = [emptied(frozen.call), frozen.steps.map(emptied)];
  if (manifest) {
    const warnings = ['A source that this touched was purged, so its values are erased.'];
    const erased = { call, steps: manifest.steps && steps, warnings, reason: undefined };
    core.actions.setManifest(id, { ...withoutValues(manifest), ...erased });
  }
  const forgetful = { ...record, frozen: { system: frozen.system, call, steps } };
  const message = 'A source that it touches was purged.';
  if (isPending(status)) fail(core, forgetful, { code: 'conflict', message });
  else core.actions.update(forgetful);
}

/** Old pages stay in the write-ahead log until it is truncated. */
function dropOldPages({ ledger }: Core): void {
  ledger.afterCommit(() => ledger.db.pragma('wal_checkpoint(TRUNCATE)'));
}

/**
 * With the record of a purge. Cards that showed the purged sources keep their digests and lose
 * their values, and so do stored reads. Listeners do the same for what they keep.
 */
export function eraseValues(core: Core, { id, kb, manifest }: ActionRecord): void {
  if (kb === undefined || !manifest) return;
  const { sources, files } = manifest.preview.touches;
  for (const record of core.actions.onKb(kb)) {
    if (record.id !== id) erase(core, record, { sources, files });
  }
  for (const listener of core.eraseListeners) listener({ kb, sources });
  dropOldPages(core);
}

/** With any change that takes an action out of `preparing` or `dispatching`. */
export function eraseOwed(core: Core, id: string): void {
  const owed = core.actions.takeOwedErasures(id);
  for (const purged of owed) erase(core, core.actions.required(id), purged);
  if (owed.length > 0) dropOldPages(core);
}
