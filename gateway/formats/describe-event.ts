import type { ReleaseRecord } from '../contract/events/kernel.ts';
import { agentActor, RECOVERY_ACTOR, SYSTEM_ACTOR } from '../contract/names.ts';
import type { NamedEvent } from './evidence-files.ts';
import { nameIn, nameOfId } from './exposure.ts';
import { counted } from './wording.ts';

const VERDICTS = { allow: 'allowed', needs_approval: 'sent for approval', deny: 'denied' };
const RELEASED = {
  action: 'the state of an action',
  message: 'a message',
  history: 'the earlier conversation',
  context: 'its context',
};

export function inWords(code: string): string {
  return code.replace(/[._]/g, ' ');
}

export function describeActor(actor: string, users: Record<string, string>): string {
  if (actor === SYSTEM_ACTOR) return 'The gateway';
  if (actor === RECOVERY_ACTOR) return 'The recovery code';
  if (actor.startsWith(agentActor(''))) return 'The agent';
  return (Object.hasOwn(users, actor) && users[actor]) || actor;
}

function describeRelease(release: ReleaseRecord, names: NamedEvent['names']): string {
  const { rows, passages, sources = [], masked = [], withheld, redactions, bytes } = release;
  const items = passages ? counted(passages.length, 'passage') : rows && counted(rows, 'row');
  const from = sources.map((id) => nameOfId(names, 'sources', id)).join(', ');
  const parts = [
    `${items || counted(bytes, 'byte')}${from && ` from ${from}`}`,
    masked.length && `masked: ${masked.map((id) => nameOfId(names, 'fields', id)).join(', ')}`,
    withheld && `${withheld} withheld`,
    redactions && `${redactions} redacted`,
  ];
  return parts.filter(Boolean).join('; ');
}

/** What an event's actor did, in plain words. It holds names that users chose. */
export function describeEvent({ event, names }: NamedEvent): string {
  const name = (key: string) => nameIn(names, key);
  switch (event.type) {
    case 'call': {
      const verb = event.dryRun ? 'Tried out' : 'Called';
      const why = event.verdict === 'allow' ? event.error : event.rule;
      const verdict = `${VERDICTS[event.verdict]}${why ? ` (${why})` : ''}`;
      const shown = event.release ? `. Was shown ${describeRelease(event.release, names)}` : '';
      return `${verb} ${event.operation}: ${verdict}${shown}`;
    }
    case 'release':
      return `Was shown ${RELEASED[event.of]}: ${describeRelease(event.release, names)}`;
    case 'session.opened':
      return `Opened a session on ${name('kb')} for ${name('model') ?? name('client') ?? 'a key'}`;
    case 'session.tainted': {
      const sources = event.sources.map((id) => nameOfId(names, 'sources', id));
      return `Saw untrusted text from ${sources.join(', ')}`;
    }
    case 'session.closed':
      return `Closed the session${event.cause === 'closed' ? '' : ` (${inWords(event.cause)})`}`;
    case 'action.parked':
      return `Froze card ${event.digest.slice(0, 12)} at tier ${event.tier}`;
    case 'action.approved':
      return `Approved and signed card ${event.digest.slice(0, 12)}${event.basis === 'second_person' ? '' : ', their own'}`;
    case 'action.preapproved':
      return `Passed card ${event.digest.slice(0, 12)} under a pre-approval`;
    case 'action.returned':
      return 'Returned the card to the inbox, unsent';
    case 'action.dispatched':
      return `Sent the action${event.attempt > 1 ? ` (attempt ${event.attempt})` : ''}`;
    case 'action.finished':
      return `Outcome: ${inWords(event.status)}${event.status === 'failed' ? ` (${event.error})` : ''}`;
    case 'grant.given':
      return `Pre-approved ${inWords(event.commitClass)} for the session`;
    case 'user.set':
      if (event.by === 'owner') return 'Replaced their provisional passphrase and its key';
      return `Set user ${name('user')}: ${event.disabled ? 'disabled' : event.roles.join(', ')}`;
    case 'policy.set':
      return `Set policy revision ${event.revision}, self-approval ${event.selfApproval ? 'on' : 'off'}`;
    case 'locks.set': {
      const locked = event.locked.map((lock) => `${lock} (by ${name(lock)})`);
      return `Started with ${locked.join(', ') || 'nothing'} locked off`;
    }
    case 'agent.set':
      return `Switched the agent ${event.enabled ? 'on' : 'off'}`;
    case 'listener.set':
      return `Switched the HTTP listener ${event.port ? `on, at port ${event.port}` : 'off'}`;
    case 'stop.set':
      return `${event.stopped ? 'Set' : 'Lifted'} the emergency stop`;
    case 'epoch.opened':
      return 'Restored a backup';
    case 'register.exported':
      return `Exported the register of ${counted(event.events, 'event')}`;
    case 'log.exported':
      return `Exported events ${event.from} to ${event.to - 1}`;
    case 'acceptance.signed':
      return `Signed an acceptance report: ${event.outcome}`;
    case 'log.pruned':
      return `Removed expired bodies before event ${event.before}`;
    default: {
      const words = inWords(event.type);
      const named = Object.values(names ?? {}).filter((value) => typeof value === 'string');
      const subject = named.length > 0 ? `: ${named.join(', ')}` : '';
      return `${words.charAt(0).toUpperCase()}${words.slice(1)}${subject}`;
    }
  }
}
