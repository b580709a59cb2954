import type { Action } from '../../contract/action.ts';
import type { Person } from '../../contract/handlers.ts';
import type { ActionRecord } from '../approval/actions.ts';
import { present } from '../approval/present.ts';
import type { Core } from '../core.ts';
import {
  holdsOutsideOutput,
  mayReadOutput,
  releaseOutput,
  withoutOutput,
} from './outside-output.ts';
import { recordRelease } from './record-release.ts';
import { releaseAction } from './release-action.ts';
import type { Release } from './release-reading.ts';

function screened(core: Core, owner: Person, record: ActionRecord): [Action, Release?] {
  const action = present(core, record);
  if (!holdsOutsideOutput(record)) return [action];
  // The card is no news by now, and would take the room that the output needs.
  delete action.manifest;
  if (!mayReadOutput(core, owner, record)) return [withoutOutput(action)];
  const release = releaseOutput(core, record, record.result ?? { ...record.error });
  if (record.result) action.result = release.result;
  if (release.notes) action.release = release.notes;
  return [action, release];
}

/** Inside a commit: an action as its agent may see it, with the record of that and any taint. */
export function deliverAction(core: Core, session: string, owner: Person, record: ActionRecord) {
  const [shown, release] = screened(core, owner, record);
  const action = releaseAction(shown);
  recordRelease(core, session, 'action', JSON.stringify(action), record.id, release);
  if (release?.taint) core.sessions.taint(session, release.taint, record.id);
  return action;
}
