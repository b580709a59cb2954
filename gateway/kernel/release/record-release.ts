import type { EventBody } from '../../contract/event.ts';
import { agentActor } from '../../contract/names.ts';
import type { Core } from '../core.ts';
import type { Release } from './release-reading.ts';

export type Released = Extract<EventBody, { type: 'release' }>['of'];

/** Inside a commit. The text may leave only once that commit is durable. */
export function recordRelease(
  core: Core,
  session: string,
  of: Released,
  text: string,
  action?: string,
  exposure?: Pick<Release, 'record' | 'names'>,
) {
  core.log.append({
    event: {
      type: 'release',
      of,
      release: { ...exposure?.record, bytes: Buffer.byteLength(text) },
    },
    actor: agentActor(session),
    session,
    action,
    names: exposure?.names,
    contents: { released: text.toWellFormed() },
  });
}
