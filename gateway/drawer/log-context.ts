import { isDeepStrictEqual } from 'node:util';
import type { Caller } from '../contract/handlers.ts';
import type { ContextItem } from '../contract/operations/drawer.ts';
import type { Kernel } from '../kernel/kernel.ts';

/** Inside a commit: puts each addition to a session's context set, and each removal, in its register. */
export function logContext(
  { log }: Kernel,
  session: string,
  { actor }: Caller,
  before: ContextItem[],
  after: ContextItem[],
): void {
  const changes = [
    ['context.removed', before, after],
    ['context.added', after, before],
  ] as const;
  for (const [type, items, others] of changes) {
    for (const item of items.filter(
      (one) => !others.some((other) => isDeepStrictEqual(one, other)),
    )) {
      const what =
        item.kind === 'note' ? { contents: { note: item.text } } : { names: { item: item.name } };
      log.append({ event: { type, kind: item.kind }, actor, session, ...what });
    }
  }
}
