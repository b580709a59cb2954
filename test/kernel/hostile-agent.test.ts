import { expect, test } from 'vitest';
import { verifiedLog } from '../support/verified-log.ts';
import { shopForTest } from './expectations.ts';
import { playHostileAgent } from './hostile-agent.ts';

const LONG = process.env.SALLYPORT_LONG_RUN === '1';

test(
  'a hostile agent changes nothing unapproved, and makes no call unlogged',
  { timeout: LONG ? 0 : 120_000 },
  async () => {
    const shop = await shopForTest();
    const tally = await playHostileAgent(shop, { seed: 1, calls: LONG ? 1_000_000 : 3000 });
    if (LONG) console.log(tally);
    // The run means something only if it reached each of these.
    for (const outcome of [
      'changes',
      'executed',
      'awaiting_approval',
      'failed',
      'denied',
      'invalid_input',
      'unauthenticated',
    ]) {
      expect(tally[outcome], outcome).toBeGreaterThan(0);
    }
    await verifiedLog(shop);
  },
);
