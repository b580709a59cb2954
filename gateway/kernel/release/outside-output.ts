import type { Action } from '../../contract/action.ts';
import type { Person } from '../../contract/handlers.ts';
import type { JsonObject } from '../../contract/json.ts';
import { RELEASE_LIMITS } from '../../contract/limits.ts';
import { mayRead } from '../../formats/card-readers.ts';
import type { ActionRecord } from '../approval/actions.ts';
import type { Core } from '../core.ts';
import { clamp } from './clamp.ts';
import { redacted } from './redacted.ts';
import { ENVELOPE_BYTES, released, type Release } from './release-reading.ts';

/** A result or an error in an outside tool's own words. The gateway words every other error. */
export function holdsOutsideOutput({ outside, result, error }: ActionRecord): boolean {
  return outside !== undefined && (result !== undefined || error?.code === 'tool_error');
}

/** Both the review that it was called under and today's must agree. With none left, its owner may. */
export function mayReadOutput(core: Core, user: Person, record: ActionRecord): boolean {
  if (!record.outside || !mayRead(record.outside, user.groups)) return false;
  const today = core.catalog.get(record.operation)?.outside;
  return today ? mayRead(today, user.groups) : record.owner === user.id;
}

export function withoutOutput({ result, error, ...action }: Action): Action {
  const message = "The tool gave an error, which only the tool's reader groups may see.";
  return { ...action, ...(error && { error: { ...error, message } }), release: { withheld: 1 } };
}

/** What an agent may be shown of a tool's words, and the taint that showing them brings. */
export function releaseOutput(core: Core, record: ActionRecord, words: JsonObject): Release {
  const { operation, outside } = record;
  if (!outside) throw new TypeError(`${operation} is no outside tool.`);
  const { source, connector, trusted } = outside;
  const sources = { [source]: `the connector ${connector}` };
  const taint = trusted && core.catalog.get(operation)?.outside?.trusted ? undefined : sources;
  const notes = taint ? { untrusted: Object.values(taint) } : {};
  const tally = { redactions: 0 };
  const screened = redacted(words, tally) as JsonObject;
  const clamped = clamp(screened, RELEASE_LIMITS.totalBytes - 2 * ENVELOPE_BYTES);
  const exposure = { notes, taint, record: { sources: [source] }, names: { sources } };
  return released(clamped, exposure, tally.redactions);
}
