import { once } from 'node:events';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { isWorkspace } from '../../../app/home.ts';
import { SallyportError, toErrorBody } from '../../../contract/errors.ts';
import { attachWhenNeeded } from '../../attach/when-needed.ts';
import { isOutOfReach } from '../../mcp/call-tool.ts';
import { createMcpServer, sessionOfKey } from '../../mcp/server.ts';
import { strictStdio } from '../../mcp/strict-stdio.ts';
import { warn } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { homeOf } from '../sign-in.ts';

export async function run(options: GlobalOptions): Promise<void> {
  const key = process.env.SALLYPORT_KEY?.trim();
  if (!key) {
    const message = 'Set SALLYPORT_KEY to a key from key.create or session.open.';
    throw new SallyportError('invalid_input', message);
  }
  const home = homeOf(options);
  if (!isWorkspace(home)) {
    const message = `${home} is not a workspace. Set SALLYPORT_HOME to the one that made the key.`;
    throw new SallyportError('invalid_input', message);
  }
  // Never the owner: only a person's sign-in unlocks the workspace.
  const gateway = attachWhenNeeded(home);
  try {
    const session = await sessionOfKey(gateway, key).catch((error: unknown) => {
      // A client is often started before Sallyport is, and would not try again.
      if (!isOutOfReach(error)) throw error;
      warn(toErrorBody(error).message);
      return undefined;
    });
    const { transport, messages } = strictStdio(process.stdin, process.stdout);
    const server = serveStdio(() => createMcpServer(gateway, key, session), { transport });
    await once(messages, 'end').finally(() => server.close());
  } finally {
    await gateway.close();
  }
}
