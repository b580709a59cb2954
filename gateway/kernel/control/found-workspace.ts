import { z } from 'zod';
import { SYSTEM_ACTOR } from '../../contract/names.ts';
import { newcomer } from '../../contract/operations/identity.ts';
import { preset, PRESETS } from '../../contract/policy.ts';
import type { SignedProfile } from '../../contract/profile.ts';
import { ADMINS, APPROVERS, EVERYONE } from '../../contract/roles.ts';
import { publicKeyOf } from '../../formats/crypto.node.ts';
import { fingerprintOf } from '../../formats/keys.ts';
import type { Core } from '../core.ts';
import { realPathOutside } from '../gate/paths.ts';
import { enrol, issueRecoveryCode } from '../identity/enrol.ts';
import { rightsAtSetUp } from '../identity/listed-people.ts';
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

/** Fills an empty ledger, in one commit. The caller has checked the profile's signature. */
export async function foundWorkspace(
  core: Core,
  { admin, approver, preset }: z.output<typeof founding>,
  signed?: SignedProfile,
) {
  const profile = signed?.profile;
  const policy = profile?.policy ?? PRESETS[preset];
  const intakeFolders = policy.intakeFolders.map((folder) => realPathOutside(core.home, folder));
  const adminRights = rightsAtSetUp(profile, admin.name, ADMINS);
  const approverRights = approver && rightsAtSetUp(profile, approver.name, APPROVERS);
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
    const endorsement = signed && { signer: signed.signer, signature: signed.signature };
    core.log.append({
      event: { type: 'workspace.created', workspace, signingKey, profile: endorsement },
      actor: SYSTEM_ACTOR,
      names: profile && { profile },
    });
    if (signed) {
      const { name, people } = signed.profile;
      core.settings.set('profile', { name, people, signer: fingerprintOf(signed.signer) });
    }
    recordCatalog(core);
    recordLocks(core);
    const first = { roles: [...EVERYONE], ...adminRights, name: admin.name, passphrase: adminKey };
    const { id: actor, name } = enrol(core, first, { actor: SYSTEM_ACTOR, by: 'init' });
    core.policies.revise({ ...policy, intakeFolders }, { actor, name });
    if (approver && approverKey) {
      const second = { name: approver.name, passphrase: approverKey };
      enrol(core, { roles: ['approver'], ...approverRights, ...second }, { actor, by: 'setup' });
    }
    core.ledger.afterCommit(core.signCheckpoint);
    return { recoveryCode: issueRecoveryCode(core), signingKey };
  });
}
