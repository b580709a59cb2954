import { Server } from '@modelcontextprotocol/server';
import packageJson from '../../../package.json' with { type: 'json' };
import { createClient } from '../client.ts';
import { callTool, isOutOfReach, refusedCall, type Gate } from './call-tool.ts';
import { outsideTools, STATUS_TOOL, toolsFor, type KeySession } from './tools.ts';

export const SERVER_INFO = { name: packageJson.name, version: packageJson.version };

/** Throws unless this is a live key. A person's token would get data that no agent may see. */
export function sessionOfKey(gateway: Gate, key: string): Promise<KeySession> {
  return createClient(gateway, key).call('session.current', {});
}

/**
 * The SDK's low-level server, because the high-level one would turn bad input away by itself, and
 * every call by an agent must reach the gate and the audit log. With no `session`, the key has yet
 * to be checked, and nothing is sent with it until it has been.
 */
export function createMcpServer(gateway: Gate, key: string, session?: KeySession): Server {
  const server = new Server(SERVER_INFO, {
    capabilities: { tools: {} },
    instructions: instructions(session),
  });

  server.setRequestHandler('tools/list', async () => {
    try {
      session ??= await sessionOfKey(gateway, key);
      return { tools: [...toolsFor(session), ...(await outsideTools(createClient(gateway, key)))] };
    } catch (error) {
      // Clients list once, as they start. A call will tell their user what is missing.
      if (isOutOfReach(error)) return { tools: toolsFor(session) };
      throw error;
    }
  });
  server.setRequestHandler('tools/call', async ({ params }) => {
    try {
      session ??= await sessionOfKey(gateway, key);
      return await callTool(gateway, key, params);
    } catch (error) {
      return refusedCall(params, error);
    }
  });
  return server;
}

function instructions(session: KeySession | undefined): string {
  const kb = session ? JSON.stringify(session.kb) : 'that session_current names';
  return (
    `These tools work on the knowledgebase ${kb}. Each answers with an action. ` +
    'If its status is awaiting_approval, nothing has changed yet: a person must approve it in ' +
    `Sallyport. Do not call the tool again; wait for the decision with ${STATUS_TOOL}.`
  );
}
