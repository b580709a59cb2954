import path from 'node:path';
import { z } from 'zod';
import { parseAt, parseYamlFile } from '../analysis/world/yaml-file.ts';
import { catalog } from '../contract/catalog.ts';
import { parseInput, SallyportError } from '../contract/errors.ts';
import { ANALYSIS_LIMITS } from '../contract/limits.ts';
import { foldName } from '../contract/names.ts';
import { policyOperations } from '../contract/operations/workspace.ts';
import { PRESETS } from '../contract/policy.ts';
import {
  profile,
  signedProfile,
  type Profile,
  type ProfileChoice,
  type SignedProfile,
} from '../contract/profile.ts';
import { findModelFile, hashModelFile } from '../drawer/model-file.ts';
import { publicKeyOf, signWith } from '../formats/crypto.node.ts';
import { fingerprintOf, isSignedBy } from '../formats/keys.ts';
import { mayApprove } from '../formats/role-rules.ts';
import { profileStatement } from '../formats/statements.ts';
import { parseStrictJson } from '../formats/strict-json.ts';
import { checkRulesCanHold, withRevision } from '../kernel/policy/policy-handlers.ts';
import { signingKeyInPem } from '../kernel/secrets/ed25519.ts';
import { readNamedFile } from './policy-files.ts';
import { readTextFile } from './text-file.ts';

/** As an admin writes it. Its policy is what `policy.set` takes, over the `solo` preset. */
const source = profile.extend({
  policy: policyOperations['policy.set'].input.default({}),
  people: profile.shape.people.default([]),
});

/** What would leave a machine with a workspace that cannot be used as meant. */
function checkProfile({ policy, people }: Profile): void {
  function refuse(problem: string): never {
    throw new SallyportError('invalid_input', `The profile cannot be used. ${problem}`);
  }
  checkRulesCanHold(policy, catalog);
  const relative = policy.intakeFolders.find((folder) => !path.isAbsolute(folder));
  if (relative) refuse(`Give the intake folder's whole path: ${relative}.`);
  if (people.length === 0) return;
  const [twice] = [...Map.groupBy(people, ({ name }) => foldName(name)).values()].flatMap((same) =>
    same.slice(1),
  );
  if (twice) refuse(`It lists ${twice.name} twice.`);
  if (!people.some(({ roles }) => roles.includes('admin'))) refuse('It lists no admin.');
  const approvers = people.filter(({ roles }) => mayApprove({ roles, disabled: false }));
  if (!policy.selfApproval && approvers.length < 2) {
    refuse('Self-approval is off, so it must list two people who can approve.');
  }
}

/** Spells the whole policy out, so that no machine's defaults have a say in it. */
export async function signProfile(sourceFile: string, keyPem: string, modelFiles: string[]) {
  const key = signingKeyInPem(keyPem);
  const written = parseAt(source, parseYamlFile(await readNamedFile(sourceFile)));
  const policy = withRevision(PRESETS.solo, written.policy);
  const hashes = new Set(policy.modelHashes);
  for (const file of modelFiles) hashes.add(await hashModelFile(await findModelFile(file)));
  const whole = { ...written, policy: { ...policy, modelHashes: [...hashes] } };
  const made = parseInput(profile, whole, 'The profile');
  checkProfile(made);
  const signed: SignedProfile = {
    format: signedProfile.shape.format.value,
    profile: made,
    signer: publicKeyOf(key),
    signature: signWith(key, profileStatement(made)),
  };
  return { signed, fingerprint: fingerprintOf(signed.signer) };
}

/** The file names its signer, and is believed only if that is the one whom the person named. */
export async function openProfile({ path: file, fingerprint }: ProfileChoice) {
  const value = parseStrictJson(await readTextFile(file, ANALYSIS_LIMITS.fileBytes), file);
  const envelope = signedProfile.extend({ profile: z.unknown() });
  if (!envelope.safeParse(value).success) {
    const advice = 'Make one with `sallyport profile sign`.';
    throw new SallyportError('unreadable_file', `${file} is not a signed profile. ${advice}`);
  }
  const signed = parseInput(signedProfile, value, 'The profile');
  if (!isSignedBy(signed.signer, profileStatement(signed.profile), signed.signature)) {
    throw new SallyportError('tampered', `${file} is not as it was signed. Get a fresh copy.`);
  }
  if (fingerprintOf(signed.signer) !== fingerprint) {
    throw new SallyportError('denied', `${file} was not signed by the key that you gave.`);
  }
  checkProfile(signed.profile);
  return signed;
}
