import { once } from 'node:events';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { SallyportError } from '../../../contract/errors.ts';
import { attach } from '../../attach/client.ts';
import { createMcpServer, sessionOfKey } from '../../mcp/server.ts';
import type { GlobalOptions } from '../program.ts';
import { homeOf } from '../sign-in.ts';

export async function run(options: GlobalOptions): Promise<void> {
  const key = process.env.SALLYPORT_KEY?.trim();
  if (!key) {
    const message = 'Set SALLYPORT_KEY to a key from key.create or session.open.';
    throw new SallyportError('invalid_input', message);
  }
  const home = homeOf(options);
  // Never the owner: only a person's sign-in unlocks the workspace.
  const gateway = await attach(home);
  if (!gateway) {
    const message = `Sallyport is not running on ${home}. Open its window, or run sallyport serve.`;
    throw new SallyportError('ledger_unavailable', message);
  }
  try {
    const session = await sessionOfKey(gateway, key);
    const server = serveStdio(() => createMcpServer(gateway, key, session));
    const lost = await Promise.race([gateway.lost, once(process.stdin, 'end')]);
    await server.close();
    if (lost instanceof SallyportError) throw lost;
  } finally {
    await gateway.close();
  }
}
