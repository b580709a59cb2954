import { networkInterfaces } from 'node:os';
import { judged, type Finding } from '../../contract/acceptance.ts';
import { tryTheGuard } from '../../guard/try-the-guard.ts';

export async function checkNetwork(): Promise<Finding> {
  const { refused, open } = await tryTheGuard();
  const connected = Object.entries(networkInterfaces())
    .filter(([, addresses]) => addresses?.some(({ internal }) => !internal))
    .map(([name]) => name);
  const machine =
    connected.length > 0
      ? `The machine itself has an address on ${connected.join(', ')}.`
      : 'The machine has no address but loopback.';
  const guard =
    open.length > 0
      ? `In the gateway's process, the guard did not refuse ${open.join(', ')}.`
      : `In the gateway's process, the guard refused ${refused.join(', ')}.`;
  return judged(open.length === 0, `${guard} ${machine}`);
}
