import type { Core } from '../core.ts';
import type { ActionRecord } from './actions.ts';
import { finish } from './finish.ts';

export function isExpired({ clock }: Core, { expiresMs = Infinity }: ActionRecord): boolean {
  return clock.now() >= expiresMs;
}

export function isOverdue(core: Core, record: ActionRecord): boolean {
  return record.status === 'awaiting_approval' && isExpired(core, record);
}

/** Inside a commit. */
export function expire(core: Core, record: ActionRecord): void {
  const message = 'The card expired before it ran. Its owner can resubmit it.';
  finish(core, record, { status: 'expired', error: { code: 'expired', message } });
}

export async function expireCards(core: Core): Promise<void> {
  const overdue = () => core.actions.overdue(core.clock.now());
  if (overdue().length === 0) return;
  await core.ledger.commit(() =>
    overdue().forEach((id) => expire(core, core.actions.required(id))),
  );
}
