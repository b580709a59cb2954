import { GATE_LIMITS } from '../../contract/limits.ts';
import { SYSTEM_ACTOR } from '../../contract/names.ts';
import { isoTime } from '../clock.ts';
import type { Core } from '../core.ts';

/** Returns the check that runs before every call. These machines have no NTP. */
export function watchClock(core: Core): () => void {
  let latestMs = core.log.lastTimeMs() || core.clock.now();

  return () => {
    const [fromMs, nowMs] = [latestMs, core.clock.now()];
    const logJump = (direction: 'backward' | 'forward') => () => {
      const event = { type: 'clock.jumped', direction, from: isoTime(fromMs) } as const;
      core.log.append({ event, actor: SYSTEM_ACTOR });
    };
    // The latest time ever seen, so that many small steps back add up to a jump.
    latestMs = Math.max(fromMs, nowMs);
    if (nowMs < fromMs - GATE_LIMITS.clockBackwardMs) {
      latestMs = nowMs;
      core.inBackground(core.ledger.insist(logJump('backward')));
      core.inBackground(core.sessions.closeWhere(() => true, 'clock'));
    } else if (nowMs > fromMs + GATE_LIMITS.clockForwardMs) {
      core.inBackground(core.settings.insist('clockUnconfirmed', true, logJump('forward')));
    }
  };
}
