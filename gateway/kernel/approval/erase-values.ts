import { isPending, type Manifest, type Step } from '../../contract/action.ts';
import type { Core } from '../core.ts';
import type { ActionRecord } from './actions.ts';
import { fail } from './finish.ts';
import { withoutValues } from './present.ts';

export interface Erasure {
  kb: string;
  sources: number[];
}

/**
 * Inside the commit that records a purge. Cards that showed the purged sources keep their digests
 * and lose their values, and so do stored reads. Listeners do the same for what they keep.
 */
export function eraseValues(core: Core, purge: ActionRecord): void {
  const { kb, manifest: purgeCard } = purge;
  if (kb === undefined || !purgeCard) return;
  const { sources, files = [] } = purgeCard.preview.touches;
  const isTouched = (touches: Manifest['preview']['touches']) =>
    touches.sources.some((source) => sources.includes(source)) ||
    touches.files?.some(({ sha256 }) => files.some((file) => file.sha256 === sha256));
  const emptied = ({ operation }: Step): Step => ({ operation, input: { kb } });

  for (const record of core.actions.onKb(kb)) {
    const { id, manifest, frozen, status } = record;
    // With no card, nothing says which sources a draft or a stored read involved.
    if (id === purge.id || (manifest && !isTouched(manifest.preview.touches))) continue;
    if (!frozen) {
      if (record.result) core.actions.update({ ...record, result: undefined });
      continue;
    }
    // One that is under way needs its input, and its actuator finds the source gone.
    if (status === 'preparing' || status === 'dispatching') continue;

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
  for (const listener of core.eraseListeners) listener({ kb, sources });
  // Old pages stay in the write-ahead log until it is truncated.
  core.ledger.afterCommit(() => core.ledger.db.pragma('wal_checkpoint(TRUNCATE)'));
}
