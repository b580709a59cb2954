import {
  acceptance,
  outcomeOf,
  type Acceptance,
  type AcceptanceFile,
} from '../contract/acceptance.ts';
import type { Caller } from '../contract/handlers.ts';
import { publicKeyOf, signWith } from '../formats/crypto.node.ts';
import { digestOf } from '../formats/digest.ts';
import { fingerprintOf } from '../formats/keys.ts';
import { acceptanceStatement } from '../formats/statements.ts';
import { writeExportFile } from './export-file.ts';
import type { LedgerAccess } from './ledger-access.ts';

type Measured = Pick<Acceptance, 'version' | 'machine' | 'locks' | 'findings'>;

/** Each report is logged as it is signed, so one that failed cannot be quietly thrown away. */
export function createAcceptance(access: LedgerAccess) {
  const { log, keys } = access;

  function sign(measured: Measured, { actor, actionId, user }: Caller): AcceptanceFile {
    const report: Acceptance = {
      format: acceptance.shape.format.value,
      workspace: access.workspaceId,
      event: log.mark(),
      at: new Date(access.now()).toISOString(),
      by: user.name,
      ...measured,
    };
    const event = {
      type: 'acceptance.signed',
      digest: digestOf(report),
      outcome: outcomeOf(report),
    } as const;
    log.append({ event, actor, action: actionId });
    const { signingKey } = keys();
    const signature = signWith(signingKey, acceptanceStatement(report));
    return { acceptance: report, signer: publicKeyOf(signingKey), signature };
  }

  return {
    fingerprint: () => fingerprintOf(publicKeyOf(keys().signingKey)),
    async write(path: string, measured: Measured, caller: Caller): Promise<AcceptanceFile> {
      const signed = await access.commit(() => sign(measured, caller));
      await writeExportFile(path, [`${JSON.stringify(signed, null, 2)}\n`]);
      return signed;
    },
  };
}
