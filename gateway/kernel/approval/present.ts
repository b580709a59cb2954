import type { Action, Manifest } from '../../contract/action.ts';
import type { Person } from '../../contract/handlers.ts';
import type { Role } from '../../contract/roles.ts';
import { holdsAny } from '../../formats/role-rules.ts';
import { isoTime } from '../clock.ts';
import type { Core } from '../core.ts';
import type { Identity } from '../identity/identify.ts';
import { viewFor } from '../release/view.ts';
import type { ActionRecord } from './actions.ts';

const OVERSEERS: readonly Role[] = ['admin', 'approver', 'auditor'];

/** The one user whose actions this person may see, or null if they may see everyone's. */
export function ownerFilter({ id, roles }: Person): string | null {
  return holdsAny(roles, OVERSEERS) ? null : id;
}

export function maySee({ session, user }: Identity, record: ActionRecord): boolean {
  if (session) return record.session === session.id;
  return (ownerFilter(user) ?? record.owner) === record.owner;
}

/** Everything about an action. Whoever passes it on takes out what its reader may not see. */
export function present({ users }: Core, record: ActionRecord): Action {
  const { id, operation, status, tier, commitClass, digest, manifest, result, error } = record;
  const { release, kb, session, requester, rule, grant, followedBy, decidedBy, decidedMs } = record;
  const action: Action = {
    ...{ id, operation, status, tier, commitClass, digest, manifest, result, error, release },
    ...{ kb, session, requester, rule, grant, followedBy },
    owner: users.nameOf(record.owner),
    createdAt: isoTime(record.createdMs),
    decidedBy: decidedBy && users.nameOf(decidedBy),
    decidedAt: decidedMs === undefined ? undefined : isoTime(decidedMs),
  };
  for (const key of Object.keys(action) as (keyof Action)[]) {
    if (action[key] === undefined) delete action[key];
  }
  return action;
}

/** The effect digest goes too, since it would confirm a guess at the values. */
export function withoutValues(manifest: Manifest): Manifest {
  const { diff, touches } = manifest.preview;
  return { ...manifest, preview: { diff: diff.map(({ samples, ...entry }) => entry), touches } };
}

export async function mayReadCard(core: Core, user: Person, { kb, manifest }: ActionRecord) {
  const sources = manifest?.preview.touches.sources ?? [];
  if (kb === undefined || sources.length === 0) return true;
  const { forbiddenSources } = viewFor(await core.labels(kb), user.groups, false);
  return !sources.some((source) => forbiddenSources.includes(source));
}

export async function presentToPerson(core: Core, user: Person, record: ActionRecord) {
  const action = present(core, record);
  // A stored read's result was made for its owner's view.
  if (!record.frozen && record.owner !== user.id) delete action.result;
  if (!action.manifest || (await mayReadCard(core, user, record).catch(() => false))) return action;
  const { call, steps, reason, ...manifest } = withoutValues(action.manifest);
  const warnings = ['You may not read a source that this touches, so its values are left out.'];
  const unreadable = { ...manifest, call: { operation: call.operation, input: {} } };
  return { ...action, manifest: { ...unreadable, warnings: [...warnings, ...manifest.warnings] } };
}
