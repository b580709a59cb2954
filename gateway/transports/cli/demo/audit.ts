import { SallyportError } from '../../../contract/errors.ts';
import { parseHmacKey, parsePublicKeys } from '../../../verifier/trust.ts';
import { verifyEvidence } from '../../../verifier/verify.ts';
import type { Client } from '../../client.ts';
import { reportText } from '../report-text.ts';
import type { Narrator } from './narrator.ts';

/** The auditor's part, which needs only the register and the keys. */
export async function audit(client: Client, session: string, person: string, tell: Narrator) {
  tell.step("Export the session's exposure register, and verify it by public key and by HMAC");
  const register = JSON.stringify(await client.call('register.export', { session }));
  const { publicKey, hmacKey = '' } = await client.call('keys.export', { hmac: true });
  const trust = {
    keys: parsePublicKeys(publicKey, 'The public key'),
    hmacKey: parseHmacKey(hmacKey, 'The HMAC key'),
  };
  async function verifies(text: string): Promise<boolean> {
    const report = await verifyEvidence([Buffer.from(text)], trust);
    tell.show(reportText(report));
    return report.verified;
  }
  if (!(await verifies(register))) {
    throw new SallyportError('tampered', 'The register did not verify.');
  }

  tell.step("Change one value in it, a person's name, and verify again");
  if (await verifies(register.replace(JSON.stringify(person), '"Somebody else"'))) {
    throw new SallyportError('internal', 'The changed register was not refused.');
  }
  return { verified: true, changedRegisterRefused: true };
}
