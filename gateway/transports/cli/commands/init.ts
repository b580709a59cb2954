import { openProfile } from '../../../app/profiles.ts';
import { createWorkspace, isWorkspace, readLocks } from '../../../app/workspace.ts';
import { SallyportError } from '../../../contract/errors.ts';
import { PRESETS, type Preset } from '../../../contract/policy.ts';
import { answer, inline, warn } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { prompt, readSecret } from '../secret.ts';
import { homeOf } from '../sign-in.ts';
import { readTrust } from '../verify-file.ts';

interface Options extends GlobalOptions {
  admin: string;
  preset: Preset;
  profile?: string;
  profileKey?: string;
  profileFingerprint?: string;
  approver?: string;
  approverPassphraseFile?: string;
}

const HOW_TO_ENROL = `Self-approval is off and nobody else can approve yet. Enrol a second person next:
  sallyport call user.create --user ADMIN --yes --input '{"name":"NAME","roles":["approver"]}'`;

async function chosenProfile({ profile: path, profileKey: key, profileFingerprint }: Options) {
  const { keys = [] } = await readTrust({ key, fingerprint: profileFingerprint });
  const [signer, ...more] = keys;
  if (path === undefined && !signer) return undefined;
  if (path !== undefined && signer && more.length === 0) {
    return { path, fingerprint: signer.fingerprint };
  }
  const how = '--profile FILE goes with one of --profile-key FILE and --profile-fingerprint HEX';
  throw new SallyportError('invalid_input', `${how}: a profile cannot vouch for itself.`);
}

async function newcomer(name: string, file: string | undefined, option?: string) {
  const label = `New passphrase for ${name}`;
  return { name, passphrase: await readSecret({ label, file, option, isNew: true }) };
}

async function secondApprover({ approver, approverPassphraseFile }: Options, needsTwo: boolean) {
  if (approver === undefined && approverPassphraseFile !== undefined) {
    throw new SallyportError('invalid_input', '--approver-passphrase-file needs --approver NAME.');
  }
  if (approver === undefined && needsTwo && process.stdin.isTTY) {
    warn('Self-approval is off, so a second person must approve. Hand them the keyboard.');
    approver = (await prompt('Their name (empty to enrol later)', { hidden: false })).trim();
  }
  if (!approver) return undefined;
  return newcomer(approver, approverPassphraseFile, '--approver-passphrase-file');
}

export async function run(options: Options): Promise<void> {
  const { preset } = options;
  const home = homeOf(options);
  if (isWorkspace(home)) {
    throw new SallyportError('conflict', `${home} is a workspace already. Pick another --home.`);
  }
  const profile = await chosenProfile(options);
  const opened = profile && (await openProfile(profile)).profile;
  const { selfApproval } = opened?.policy ?? PRESETS[preset];
  const needsTwo = 'selfApproval' in readLocks(process.env) || !selfApproval;
  const admin = await newcomer(options.admin, options.passphraseFile);
  const approver = await secondApprover(options, needsTwo);
  const { recoveryCode, fingerprint } = await createWorkspace(home, {
    admin,
    approver,
    preset,
    profile,
  });

  const start = opened ? { profile: opened.name } : { preset };
  const from = opened ? ` from the profile "${inline(opened.name)}"` : '';
  answer(options, { home, admin: admin.name, ...start, recoveryCode, fingerprint }, () =>
    [
      `Made the workspace ${home}${from}, with the admin ${admin.name}.`,
      '',
      `Recovery code: ${recoveryCode}`,
      '  It is shown only now, and can reset any passphrase. Keep it away from this machine.',
      `Fingerprint:   ${fingerprint}`,
      '  Give this to your auditor, who checks the signing key against it.',
    ].join('\n'),
  );
  if (!approver && needsTwo) warn(`\n${HOW_TO_ENROL}`);
}
