import { lockName } from '../../contract/locks.ts';
import { SYSTEM_ACTOR } from '../../contract/names.ts';
import { canonicalJson } from '../../formats/canonical-json.ts';
import type { Core } from '../core.ts';

/** Inside a commit. A start under other locks than the last one shows in the log. */
export function recordLocks({ settings, locks, log }: Core): void {
  const text = canonicalJson(locks);
  if (settings.get().locks === text) return;
  settings.set('locks', text);
  const locked = lockName.options.filter((name) => locks[name] !== undefined);
  log.append({ event: { type: 'locks.set', locked }, actor: SYSTEM_ACTOR, names: { ...locks } });
}
