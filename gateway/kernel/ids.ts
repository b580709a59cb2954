import { randomBytes } from 'node:crypto';

export function randomId(prefix: 'wsp' | 'usr' | 'ses' | 'grt' | 'cnv'): string {
  return `${prefix}_${randomBytes(10).toString('hex')}`;
}

const PROCESS_TAG = randomBytes(5).toString('hex');
let actionCount = 0;

/** These rise with time, so that indexes on them grow at one end. Nothing is ordered by them. */
export function newActionId(nowMs: number): string {
  actionCount += 1;
  const time = nowMs.toString(36).padStart(9, '0');
  return `act_${time}${actionCount.toString(36).padStart(4, '0')}${PROCESS_TAG}`;
}
