import { createWorkspace, isWorkspace, readLocks } from '../../../app/workspace.ts';
import { SallyportError } from '../../../contract/errors.ts';
import { PRESETS, type Preset } from '../../../contract/policy.ts';
import { answer, warn } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { prompt, readSecret } from '../secret.ts';
import { homeOf } from '../sign-in.ts';

interface Options extends GlobalOptions {
  admin: string;
  preset: Preset;
  approver?: string;
  approverPassphraseFile?: string;
}

const HOW_TO_ENROL = `Self-approval is off and nobody else can approve yet. Enrol a second person next:
  sallyport call user.create --user ADMIN --yes --input '{"name":"NAME","roles":["approver"]}'`;

function needsTwo(preset: Preset): boolean {
  return 'selfApproval' in readLocks(process.env) || !PRESETS[preset].selfApproval;
}

async function newcomer(name: string, file: string | undefined, option?: string) {
  const label = `New passphrase for ${name}`;
  return { name, passphrase: await readSecret({ label, file, option, isNew: true }) };
}

async function secondApprover({ approver, approverPassphraseFile, preset }: Options) {
  if (approver === undefined && approverPassphraseFile !== undefined) {
    throw new SallyportError('invalid_input', '--approver-passphrase-file needs --approver NAME.');
  }
  if (approver === undefined && needsTwo(preset) && process.stdin.isTTY) {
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
  const admin = await newcomer(options.admin, options.passphraseFile);
  const approver = await secondApprover(options);
  const { recoveryCode, fingerprint } = await createWorkspace(home, { admin, approver, preset });

  answer(options, { home, admin: admin.name, preset, recoveryCode, fingerprint }, () =>
    [
      `Made the workspace ${home}, with the admin ${admin.name}.`,
      '',
      `Recovery code: ${recoveryCode}`,
      '  It is shown only now, and can reset any passphrase. Keep it away from this machine.',
      `Fingerprint:   ${fingerprint}`,
      '  Give this to your auditor, who checks the signing key against it.',
    ].join('\n'),
  );
  if (!approver && needsTwo(preset)) warn(`\n${HOW_TO_ENROL}`);
}
