import { createClient } from '../../client.ts';
import { connect } from '../../connect.ts';
import { answer } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { readSecret } from '../secret.ts';
import { homeOf } from '../sign-in.ts';

export async function run(
  options: GlobalOptions & { codeFile?: string },
  what: string,
  name: string,
): Promise<void> {
  const { codeFile, passphraseFile } = options;
  const code = await readSecret({ label: 'Recovery code', file: codeFile, option: '--code-file' });
  const label = `New passphrase for ${name}`;
  const passphrase = await readSecret({ label, file: passphraseFile, isNew: true });
  const [operation, done] =
    what === 'approver'
      ? (['recovery.enrol_approver', 'can now approve'] as const)
      : (['recovery.reset_passphrase', 'has a new passphrase'] as const);

  const connection = await connect(homeOf(options), { share: false });
  try {
    const result = await createClient(connection, code.trim()).call(operation, {
      name,
      passphrase,
    });
    const next = `The old recovery code is spent. Keep this one: ${result.recoveryCode}`;
    answer(options, result, () => `${name} ${done}.\n${next}`);
  } finally {
    await connection.close();
  }
}
