/** Injected, so that a test can move time and a fault replays. */
export interface Clock {
  now(): number;
}

export const systemClock: Clock = { now: Date.now };

export function isoTime(timeMs: number): string {
  return new Date(timeMs).toISOString();
}
