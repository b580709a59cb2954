import type { AuditEvent } from '../../contract/event.ts';
import type { LockName } from '../../contract/locks.ts';

/** What is allowed, but rare enough that an auditor should ask why. */
export function noteOn(
  event: AuditEvent,
  names: ReadonlyMap<string, string>,
  locked: LockName[] = [],
): string | undefined {
  switch (event.type) {
    case 'user.set': {
      const name = names.get(event.user);
      if (event.by === 'setup') return `the first admin enrolled ${name} alone, at set-up.`;
      if (event.by !== 'recovery') return undefined;
      return `the recovery code enrolled ${name} or gave them a new key, with no approval.`;
    }
    case 'locks.set': {
      const lifted = locked.filter((lock) => !event.locked.includes(lock));
      return lifted.length
        ? `Sallyport started without its lock on ${lifted.join(', ')}.`
        : undefined;
    }
    case 'acceptance.signed':
      return event.outcome === 'failed' ? 'the machine failed its acceptance checks.' : undefined;
    case 'key.rotated':
      return 'the signing key was replaced.';
    case 'epoch.opened':
      return 'the workspace was restored from a backup.';
    case 'clock.jumped':
      return `the clock jumped ${event.direction}, from ${event.from} to ${event.at}.`;
    default:
      return undefined;
  }
}
