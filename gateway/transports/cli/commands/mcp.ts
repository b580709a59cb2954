import { once } from 'node:events';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { SallyportError } from '../../../contract/errors.ts';
import { attachWhenNeeded } from '../../attach/when-needed.ts';
import { createMcpServer, sessionOfKey } from '../../mcp/server.ts';
import type { GlobalOptions } from '../program.ts';
import { homeOf } from '../sign-in.ts';

export async function run(options: GlobalOptions): Promise<void> {
  const key = process.env.SALLYPORT_KEY?.trim();
  if (!key) {
    const message = 'Set SALLYPORT_KEY to a key from key.create or session.open.';
    throw new SallyportError('invalid_input', message);
  }
  // Never the owner: only a person's sign-in unlocks the workspace.
  const gateway = attachWhenNeeded(homeOf(options));
  try {
    const session = await sessionOfKey(gateway, key);
    const server = serveStdio(() => createMcpServer(gateway, key, session));
    await once(process.stdin, 'end');
    await server.close();
  } finally {
    await gateway.close();
  }
}
