import { randomBytes } from 'node:crypto';
import { manifest as manifestSchema, type Manifest } from '../../contract/action.ts';
import type { Effect } from '../../contract/actuator.ts';
import { DAY_MS } from '../../contract/limits.ts';
import { isoTime } from '../clock.ts';
import type { Core } from '../core.ts';
import { operationNamed, type Frozen } from '../gate/resolve-call.ts';
import type { ActionRecord } from './actions.ts';

export function catalogPinOf({ pins }: Core, { call, steps }: Frozen): string {
  return pins.pin([call, ...steps].map(({ operation }) => operation));
}

/** Through any resubmissions, so that a fresh card still says where its call came from. */
function originWarnings(core: Core, record: ActionRecord): string[] {
  const { origin = record } = record;
  const session = origin.session === undefined ? undefined : core.sessions.get(origin.session);
  if (!session) return [];
  const untrusted = Object.values(session.taintedBy).join(', ');
  return [
    ...(origin === record ? [] : [`An agent first proposed this, as ${origin.requester}.`]),
    ...(untrusted
      ? [`The agent has read untrusted text, from ${untrusted}. It may be misled.`]
      : []),
  ];
}

export function buildManifest(
  core: Core,
  record: ActionRecord,
  frozen: Frozen,
  effect: Effect,
): Manifest {
  const steps = frozen.steps.map(({ operation, input }) => ({ operation, input }));
  const isPlan = operationNamed(core, frozen.call.operation).kind === 'plan';
  const unbound = effect.preview.effectDigest
    ? []
    : ['Its effect could not be previewed, so approving binds the call and not what it does.'];
  const manifest: Manifest = {
    version: 1,
    workspace: core.settings.get().workspace,
    action: record.id,
    salt: randomBytes(16).toString('base64'),
    call: frozen.call,
    steps: isPlan ? steps : undefined,
    requester: record.requester,
    tier: record.tier,
    commitClass: record.commitClass ?? 'plan',
    catalogPin: catalogPinOf(core, frozen),
    description: effect.description,
    warnings: [...originWarnings(core, record), ...unbound, ...effect.warnings],
    cost: effect.cost,
    reversible: steps.every(({ operation }) => operationNamed(core, operation).reversible),
    preview: effect.preview,
    reason: frozen.reason,
    expiresAt: isoTime(core.clock.now() + core.policies.inForce().cardLifetimeDays * DAY_MS),
  };
  // Through JSON, so that what is hashed is exactly what is stored and read back.
  return manifestSchema.parse(JSON.parse(JSON.stringify(manifest)));
}
