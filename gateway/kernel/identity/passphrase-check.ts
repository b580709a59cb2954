import { SallyportError } from '../../contract/errors.ts';
import { GATE_LIMITS } from '../../contract/limits.ts';
import { SYSTEM_ACTOR } from '../../contract/names.ts';
import type { AuditLog } from '../../evidence/audit-log.ts';
import type { Clock } from '../clock.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { openKeyring, stretch, type Keys } from '../secrets/keyring.ts';
import type { User } from './users.ts';

/** Opens a user's keyring, or throws. Give no user for a name that nobody has. */
export type PassphraseCheck = (
  user: User | undefined,
  passphrase: string,
  via?: string,
) => Promise<Keys>;

interface Parts {
  ledger: Ledger;
  log: AuditLog;
  clock: Clock;
  scryptCost: number;
}

/** Failures are counted in the ledger, because each CLI call is a new process. */
export function createPassphraseCheck({ ledger, log, clock, scryptCost }: Parts): PassphraseCheck {
  const select = ledger.db.prepare<[string], { failures: number; lastMs: number }>(
    'SELECT failures, last_ms AS lastMs FROM sign_in_failures WHERE counter = ?',
  );
  const countFailure = ledger.db.prepare(
    `INSERT INTO sign_in_failures VALUES (?, 1, ?)
     ON CONFLICT DO UPDATE SET failures = failures + 1, last_ms = excluded.last_ms`,
  );
  const clear = ledger.db.prepare('DELETE FROM sign_in_failures WHERE counter = ?');
  let previous: Promise<unknown> = Promise.resolve();
  let queued = 0;

  function checkDelay(counter: string): void {
    const { failures, lastMs } = select.get(counter) ?? { failures: 0, lastMs: 0 };
    const excess = failures - GATE_LIMITS.freeSignInFailures;
    if (excess < 0) return;
    const delayMs = Math.min(5000 * 2 ** excess, GATE_LIMITS.longestSignInDelayMs);
    // The distance, so that a clock set back cannot lock anyone out for long.
    const leftMs = delayMs - Math.abs(clock.now() - lastMs);
    if (leftMs <= 0) return;
    const seconds = Math.ceil(leftMs / 1000);
    throw new SallyportError('rate_limited', `Too many wrong passphrases. Wait ${seconds} s.`);
  }

  async function attempt(user: User | undefined, passphrase: string, via = 'local'): Promise<Keys> {
    const counter = `${via}:${user?.id ?? ''}`;
    checkDelay(counter);
    // An unknown name takes as long as a known one.
    if (!user) await stretch(passphrase, scryptCost);
    const keys = user && (await openKeyring(user.keyring, user.id, passphrase));
    if (keys) {
      if (select.get(counter)) await ledger.commit(() => clear.run(counter));
      return keys;
    }
    await ledger.insist(() => {
      countFailure.run(counter, clock.now());
      log.append({ event: { type: 'user.sign_in_refused', user: user?.id }, actor: SYSTEM_ACTOR });
    });
    throw new SallyportError('unauthenticated', 'Wrong name or passphrase.');
  }

  // One at a time, so that guesses sent together are counted, and scrypt's memory is bounded.
  return async (user, passphrase, via) => {
    if (queued >= GATE_LIMITS.queuedSignIns) {
      throw new SallyportError('rate_limited', 'Too many sign-ins at once. Try again shortly.');
    }
    queued += 1;
    const result = previous.then(() => attempt(user, passphrase, via)).finally(() => (queued -= 1));
    previous = result.catch(() => undefined);
    return result;
  };
}
