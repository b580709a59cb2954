import { outcomeOf } from '../contract/acceptance.ts';
import { toErrorBody } from '../contract/errors.ts';
import { doctorOperations } from '../contract/operations/doctor.ts';
import { digestOf } from '../formats/digest.ts';
import { fingerprintOf, isSignedBy } from '../formats/keys.ts';
import { acceptanceStatement } from '../formats/statements.ts';
import { parseStrictJson } from '../formats/strict-json.ts';
import { fail, passed, type Check } from './checks.ts';
import type { KnownKey } from './report.ts';
import { canonical, shaped } from './shapes.ts';
import { checkSigner, type Trust } from './trust.ts';

/** The file, or a saved answer of `sallyport doctor --json`. */
const reportFile = doctorOperations['doctor.run'].result.partial({ path: true, outcome: true });

function parsed(bytes: Uint8Array): unknown {
  try {
    return parseStrictJson(bytes, 'The report');
  } catch (error) {
    fail('format', toErrorBody(error).message);
  }
}

/** Checks that a report is genuine. What it says of the machine goes into the verdict. */
export function readAcceptance(bytes: Uint8Array, trust: Trust, checks: Check[]) {
  const { acceptance, signer, signature, outcome } = shaped(
    reportFile,
    parsed(bytes),
    'The report',
  );
  const { workspace, event } = acceptance;
  canonical(acceptance);
  if (outcome && outcome !== outcomeOf(acceptance))
    fail('summary', 'Its outcome is not what its findings add up to.');
  checks.push(passed('format', `It is an acceptance report of the workspace ${workspace}.`));
  if (!isSignedBy(signer, acceptanceStatement(acceptance), signature)) {
    fail('signature', 'The Ed25519 signature does not match: it or the report was changed.');
  }
  checks.push(passed('signature', 'The key that the file names signed all of it.'));

  function byRetiredKey([key]: KnownKey[]): Check {
    const caveat = `Its key has been retired since, so its age is not proved: see that event ${event} of the log has the digest ${digestOf(acceptance)}.`;
    return { ...passed('key', `Signed by ${key?.fingerprint}. ${caveat}`), caveat };
  }
  const keys = [{ fingerprint: fingerprintOf(signer) }];
  checks.push(checkSigner({ workspace, keys, size: event + 1 }, trust, byRetiredKey));
  return { workspace, keys, acceptance };
}
