import type { Step } from '../../contract/action.ts';
import type { ActuatorCall } from '../../contract/actuator.ts';
import type { Person } from '../../contract/handlers.ts';
import type { ActionRecord } from '../approval/actions.ts';
import type { Core } from '../core.ts';
import { withSecrets, type Frozen } from '../gate/resolve-call.ts';
import { NO_LABELS, viewFor } from '../release/view.ts';

type Asking = Pick<ActionRecord, 'id' | 'kb' | 'requester' | 'frozen' | 'outside'>;

/** Hands the actuator the view of the person, or of their agent. */
export async function actuatorCall(
  core: Core,
  { id, kb, requester, frozen, outside }: Asking,
  user: Person,
  isAgent: boolean,
): Promise<ActuatorCall> {
  const isLabelled = kb !== undefined && frozen?.system !== 'workspace';
  const labels = isLabelled ? await core.labels(kb) : NO_LABELS;
  return {
    actionId: id,
    requester,
    ...(outside && { owner: user.name }),
    reason: frozen?.reason,
    view: viewFor(labels, user.groups, isAgent),
    nowMs: core.clock.now(),
  };
}

/** For a recorded action, as its owner stands today. */
export async function callForRecord(core: Core, record: ActionRecord, signal: AbortSignal) {
  const { id, owner, session } = record;
  const user = core.users.get(owner) ?? { id: owner, name: owner, roles: [], groups: [] };
  const call = await actuatorCall(core, record, user, session !== undefined);
  call.signal = signal;
  call.onProgress = (progress) =>
    core.notices.publish({ type: 'progress', id, ...progress }, owner);
  return call;
}

export function stepsFor(core: Core, { steps }: Frozen, secret = core.vault.secret): Step[] {
  return steps.map(({ operation, input }) => withSecrets(core, { operation, input }, secret));
}

export function idempotencyKeyOf({ settings }: Core, { id }: ActionRecord): string {
  return `${settings.get().workspace}:${id}`;
}

/** Whether it can be asked if a write landed, and be sent it again. An outside tool cannot be asked. */
export function isIdempotent({ catalog }: Core, { steps, system }: Frozen): boolean {
  if (system === 'connector') return false;
  return steps.every(({ operation }) => catalog.get(operation)?.idempotent);
}
