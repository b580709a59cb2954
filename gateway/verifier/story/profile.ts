import type { EventOf } from '../../contract/event.ts';
import type { Json, JsonObject } from '../../contract/json.ts';
import { signedProfile, type Profile } from '../../contract/profile.ts';
import { digestOf } from '../../formats/digest.ts';
import { fingerprintOf, isSignedBy } from '../../formats/keys.ts';
import { profileStatement } from '../../formats/statements.ts';
import { failAt } from '../checks.ts';

/** The profile that a workspace was founded on. Whether its signer is the right one is for the auditor. */
export function foundingProfile({ seq, profile }: EventOf<'workspace.created'>, disclosed?: Json) {
  if (!profile) return undefined;
  const { data } = signedProfile.shape.profile.safeParse(disclosed);
  if (!data || !isSignedBy(profile.signer, profileStatement(data), profile.signature)) {
    failAt('rules', seq, 'names a profile that is not as its signer signed it.');
  }
  const note = `set up from the profile "${data.name}", signed by ${fingerprintOf(profile.signer)}.`;
  return { ...data, note };
}

/** Each machine follows the links in an intake folder's path for itself, so only their number counts. */
export function checkFirstPolicy(seq: number, profile: Profile, policy: JsonObject): void {
  const comparable = ({ intakeFolders, ...rest }: Record<string, unknown>) =>
    digestOf({ ...rest, folders: Array.isArray(intakeFolders) && intakeFolders.length });
  if (comparable(policy) !== comparable(profile.policy)) {
    failAt('rules', seq, "is the first policy, and is not the profile's.");
  }
}
