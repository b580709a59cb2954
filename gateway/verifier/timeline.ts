import { EVIDENCE_LIMITS } from '../contract/limits.ts';
import type { ShownEvent } from './report.ts';

/** Keeps the latest events, in bounded memory. */
export function createTimeline() {
  const { timelineEvents } = EVIDENCE_LIMITS;
  let events: ShownEvent[] = [];
  let total = 0;
  return {
    add(shown: ShownEvent): void {
      total += 1;
      if (events.push(shown) === 2 * timelineEvents) events = events.slice(timelineEvents);
    },
    result() {
      const timeline = events.slice(-timelineEvents);
      return { timeline, omitted: total - timeline.length };
    },
  };
}
