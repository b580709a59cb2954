import { SallyportError } from '../contract/errors.ts';
import type { Handlers, Person } from '../contract/handlers.ts';
import type { evidenceOperations } from '../contract/operations/evidence.ts';
import { AUDITORS } from '../contract/roles.ts';
import { holdsAny } from '../formats/role-rules.ts';
import { createAcceptance } from './acceptance.ts';
import { createCheckpoints } from './checkpoints.ts';
import { keyHandlers } from './key-handlers.ts';
import type { LedgerAccess } from './ledger-access.ts';
import { listEvents } from './list-events.ts';
import { createLogExport } from './log-export.ts';
import { recallHandlers } from './recall.ts';
import { createRegisters } from './registers.ts';
import { createRetention } from './retention.ts';

export function createEvidence(access: LedgerAccess) {
  const checkpoints = createCheckpoints(access);
  const registers = createRegisters(access, checkpoints);
  const { logText, exportLog, exportBundle } = createLogExport(access, checkpoints, registers);
  const retention = createRetention(access, checkpoints);
  const selectOwner = access.db
    .prepare<[string], string>('SELECT owner FROM sessions WHERE id = ?')
    .pluck();

  function checkMayExport(user: Person, session: string): void {
    const owner = selectOwner.get(session);
    if (owner === undefined) {
      throw new SallyportError('not_found', 'There is no such session. See session.list.');
    }
    if (owner === user.id || holdsAny(user.roles, AUDITORS)) return;
    const rule = 'Only its owner, an admin or an auditor may export a session’s register.';
    throw new SallyportError('denied', rule);
  }

  const handlers: Handlers<typeof evidenceOperations> = {
    ...keyHandlers(access),
    ...recallHandlers(access),
    'audit.list': listEvents(access),
    'register.export': ({ session, ...choice }, caller) =>
      retention.whilePaused(async () => {
        checkMayExport(caller.user, session);
        const obstacle = registers.obstacleTo(session);
        if (obstacle) throw obstacle;
        const closed = await access.commit(() => registers.close(session, caller));
        const [written] = await Promise.all([
          registers.write(closed, caller, choice),
          checkpoints.signNow(),
        ]);
        return written.asValue();
      }),
    'audit.export': ({ path }, caller) => retention.whilePaused(() => exportLog(path, caller)),
    'evidence.export': ({ path, manifests, ...period }, caller) =>
      retention.whilePaused(() => exportBundle(path, caller, period, manifests)),
  };

  return {
    handlers,
    acceptance: {
      ...createAcceptance(access),
      logText,
      whileRetentionPauses: retention.whilePaused,
    },
    checkpoint: async (): Promise<void> => void (await checkpoints.signNow()),
    prune: retention.prune,
    prunedBefore: retention.prunedBefore,
    forgetPassages: retention.forgetPassages,
    erase: retention.erase,
  };
}
