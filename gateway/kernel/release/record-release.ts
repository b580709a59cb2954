import type { EventBody } from '../../contract/event.ts';
import { agentActor } from '../../contract/names.ts';
import type { Core } from '../core.ts';

export type Released = Extract<EventBody, { type: 'release' }>['of'];

/** Inside a commit. The text may leave only once that commit is durable. */
export function recordRelease(
  core: Core,
  session: string,
  of: Released,
  text: string,
  action?: string,
) {
  core.log.append({
    event: { type: 'release', of, release: { bytes: Buffer.byteLength(text) } },
    actor: agentActor(session),
    session,
    action,
    contents: { released: text.toWellFormed() },
  });
}
