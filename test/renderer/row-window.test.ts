import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { rowWindow } from '../../renderer/components/row-window.ts';

const ROW_PX = 30;

test('at any scroll position of any table, the drawn rows cover the view', async () => {
  const cases = [
    fc.integer({ min: 100, max: 50_000_000 }),
    fc.integer({ min: 60, max: 2000 }),
    fc.nat(1000),
  ];
  await fc.assert(
    fc.property(...cases, (total, viewPx, permille) => {
      const scrollTop = ((rowWindow(total, ROW_PX, viewPx, 0).heightPx - viewPx) * permille) / 1000;
      const { first, last, shiftPx } = rowWindow(total, ROW_PX, viewPx, scrollTop);
      expect(first * ROW_PX + shiftPx).toBeLessThanOrEqual(scrollTop + 0.01);
      expect((last + 1) * ROW_PX + shiftPx).toBeGreaterThanOrEqual(scrollTop + viewPx - 0.01);
      expect(last - first).toBeLessThan(viewPx / ROW_PX + 15);
      if (permille === 1000) expect(last).toBe(total - 1);
    }),
    { seed: 1 },
  );
});
