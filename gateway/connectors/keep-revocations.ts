import { SYSTEM_ACTOR } from '../contract/names.ts';
import { digestOf } from '../formats/digest.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { createInstalled } from './extensions/installed.ts';
import { createRegistry, toolNamed } from './registry.ts';

/** What a ledger still allows. */
export function standingIn(kernel: Kernel, home: string) {
  const installed = createInstalled(kernel, home);
  return {
    connectors: createRegistry(kernel).all(),
    keys: installed.publishers().map(({ publicKey }) => publicKey),
    extensions: installed.live().map(({ signed, kbs }) => digestOf([signed, kbs])),
  };
}

/** Takes out of a restored ledger whatever the ledger that it replaces no longer allows as it was. */
export async function keepRevocations(
  kernel: Kernel,
  home: string,
  today: ReturnType<typeof standingIn>,
): Promise<void> {
  const [registry, installed] = [createRegistry(kernel), createInstalled(kernel, home)];
  const by = { actor: SYSTEM_ACTOR };
  for (const { name, signed, kbs } of installed.live()) {
    if (!today.extensions.includes(digestOf([signed, kbs]))) await installed.revoke(name, by);
  }
  for (const publisher of installed.publishers()) {
    if (!today.keys.includes(publisher.publicKey)) await installed.distrust(publisher, by);
  }
  for (const then of registry.all()) {
    const now = today.connectors.find(({ id }) => id === then.id);
    if (now?.name !== then.name || digestOf(now.launch) !== digestOf(then.launch)) {
      await registry.removeNow(then, by);
      continue;
    }
    for (const tool of then.tools) {
      const isSame = digestOf(toolNamed(now, tool.definition.name) ?? null) === digestOf(tool);
      if (!isSame) await registry.withdraw(then, tool, by);
    }
  }
}
