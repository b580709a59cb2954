import { z } from 'zod';
import { SYSTEM_ACTOR } from '../../contract/names.ts';
import { newcomer } from '../../contract/operations/identity.ts';
import { preset, PRESETS } from '../../contract/policy.ts';
import { EVERYONE } from '../../contract/roles.ts';
import { publicKeyOf } from '../../formats/crypto.node.ts';
import type { Core } from '../core.ts';
import { enrol, issueRecoveryCode } from '../identity/enrol.ts';
import { randomId } from '../ids.ts';
import { recordCatalog } from '../policy/catalog-pins.ts';
import { recordLocks } from '../policy/record-locks.ts';
import { stretch } from '../secrets/keyring.ts';

export const founding = z.strictObject({
  admin: newcomer,
  approver: newcomer.optional(),
  preset: preset.default('solo'),
});
export type Founding = z.input<typeof founding>;

/** Fills an empty ledger, in one commit. */
export async function foundWorkspace(
  core: Core,
  { admin, approver, preset }: z.output<typeof founding>,
) {
  const [adminKey, approverKey] = await Promise.all([
    stretch(admin.passphrase, core.scryptCost),
    approver && stretch(approver.passphrase, core.scryptCost),
  ]);
  return core.ledger.commit(() => {
    const workspace = randomId('wsp');
    core.vault.initialise();
    core.settings.set('workspace', workspace);
    core.settings.set('inSetup', true);
    core.settings.set('lastRetentionMs', core.clock.now());
    const signingKey = publicKeyOf(core.vault.keys().signingKey);
    core.log.append({
      event: { type: 'workspace.created', workspace, signingKey },
      actor: SYSTEM_ACTOR,
    });
    recordCatalog(core);
    recordLocks(core);
    const first = { name: admin.name, roles: [...EVERYONE], passphrase: adminKey };
    const { id: actor, name } = enrol(core, first, { actor: SYSTEM_ACTOR, by: 'init' });
    core.policies.revise(PRESETS[preset], { actor, name });
    if (approver && approverKey) {
      const second = { name: approver.name, passphrase: approverKey };
      enrol(core, { ...second, roles: ['approver'] }, { actor, by: 'setup' });
    }
    core.ledger.afterCommit(core.signCheckpoint);
    return { recoveryCode: issueRecoveryCode(core), signingKey };
  });
}
