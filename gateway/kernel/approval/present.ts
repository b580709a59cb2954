import { touchesNothing, type Action, type Manifest } from '../../contract/action.ts';
import type { Person } from '../../contract/handlers.ts';
import type { Role } from '../../contract/roles.ts';
import { mayReadFiles } from '../../formats/card-readers.ts';
import { holdsAny } from '../../formats/role-rules.ts';
import { isoTime } from '../clock.ts';
import type { Core } from '../core.ts';
import type { Identity } from '../identity/identify.ts';
import { holdsOutsideOutput, mayReadOutput, withoutOutput } from '../release/outside-output.ts';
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
  const { diff } = manifest.preview;
  const { files, ...touches } = manifest.preview.touches;
  return { ...manifest, preview: { diff: diff.map(({ samples, ...entry }) => entry), touches } };
}

export async function mayReadCard(core: Core, user: Person, { kb, manifest, owner }: ActionRecord) {
  // Whoever names a file to import can read it already.
  if (manifest && owner !== user.id && !mayReadFiles(manifest, user.groups)) return false;
  const sources = manifest?.preview.touches.sources ?? [];
  if (kb === undefined || sources.length === 0) return true;
  const { forbiddenSources } = viewFor(await core.labels(kb), user.groups, false);
  return !sources.some((source) => forbiddenSources.includes(source));
}

function unreadable({ call, steps, reason, ...manifest }: Manifest): Manifest {
  const touches = touchesNothing();
  return {
    ...manifest,
    call: { operation: call.operation, input: {} },
    description: `${call.operation}, on a source that you may not read.`,
    warnings: ['Only someone in its reader groups can see or approve this.'],
    cost: {},
    preview: { diff: [], touches },
  };
}

/** An outcome was worded for its owner's view. Others get it only if a card shows that they may. */
export async function presentToPerson(core: Core, user: Person, record: ActionRecord) {
  const action = present(core, record);
  if (holdsOutsideOutput(record) && !mayReadOutput(core, user, record))
    return withoutOutput(action);
  const isOpen = record.manifest
    ? await mayReadCard(core, user, record).catch(() => false)
    : record.kb === undefined || record.owner === user.id;
  if (isOpen) return action;
  const { manifest, result, ...envelope } = action;
  if (envelope.status === 'failed' && envelope.error) {
    envelope.error = { ...envelope.error, message: `It failed. ${envelope.owner} can see why.` };
  }
  return manifest ? { ...envelope, manifest: unreadable(manifest) } : envelope;
}
