import type { OutsideTool } from '../contract/operations/drawer.ts';
import type { Kernel } from '../kernel/kernel.ts';

/** Every reviewed tool. The gate decides which of them one session may call. */
export function outsideTools(kernel: Kernel): OutsideTool[] {
  return [...kernel.catalog.get()].flatMap(([operation, { outside, tier }]) =>
    outside ? { operation, tier } : [],
  );
}
