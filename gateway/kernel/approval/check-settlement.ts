import { SallyportError } from '../../contract/errors.ts';
import type { Caller } from '../../contract/handlers.ts';
import type { Core } from '../core.ts';
import { idempotencyKeyOf, isIdempotent } from '../dispatch/actuator-call.ts';
import type { ActionRecord } from './actions.ts';

/** Undefined when only a person can find out. */
async function hasLanded(core: Core, record: ActionRecord): Promise<boolean | undefined> {
  const { frozen, attempt } = record;
  if (attempt === 0 || !frozen) return false;
  if (!isIdempotent(core, frozen)) return undefined;
  const asking = core.actuators[frozen.system].landed(frozen.steps, idempotencyKeyOf(core, record));
  return asking.then(Boolean, () => undefined);
}

/** To call an action executed is to erase or undo what it would have, so it is held to the facts. */
export async function checkSettlement(
  core: Core,
  record: ActionRecord,
  outcome: 'executed' | 'failed',
  { user }: Caller,
): Promise<void> {
  if (record.status !== 'manual_review_required') return;
  const landed = await hasLanded(core, record);
  if (landed !== undefined && landed !== (outcome === 'executed')) {
    const fact = landed ? 'shows that it took effect' : 'shows no effect of it';
    throw new SallyportError(
      'conflict',
      `This workspace ${fact}, so it cannot be settled as ${outcome}.`,
    );
  }
  if (landed === undefined && record.owner === user.id && !core.policies.inForce().selfApproval) {
    throw new SallyportError(
      'self_approval',
      'Self-approval is off, so another approver must settle it.',
    );
  }
}
