import { Server, type CallToolResult } from '@modelcontextprotocol/server';
import packageJson from '../../../package.json' with { type: 'json' };
import { isPending, type Action } from '../../contract/action.ts';
import type { Connection } from '../../contract/connection.ts';
import { parseInput, toErrorBody, toRefusal } from '../../contract/errors.ts';
import { TRANSPORT_LIMITS } from '../../contract/limits.ts';
import { createClient } from '../client.ts';
import { proposalOf } from './proposal-of.ts';
import { outsideTools, STATUS_TOOL, statusInput, toolsFor, type KeySession } from './tools.ts';

export type Gate = Pick<Connection, 'submit' | 'action'>;

/** Throws unless this is a live key. A person's token would get data that no agent may see. */
export function sessionOfKey(gateway: Gate, key: string): Promise<KeySession> {
  return createClient(gateway, key).call('session.current', {});
}

/** The app is closed, nobody has signed in, or its disk is failing. */
export function isOutOfReach(error: unknown): boolean {
  return ['ledger_unavailable', 'workspace_locked'].includes(toErrorBody(error).code);
}

/**
 * The SDK's low-level server, because the high-level one would turn bad input away by itself, and
 * every call by an agent must reach the gate and the audit log. With no `session`, the key has yet
 * to be checked, and nothing is sent with it until it has been.
 */
export function createMcpServer(gateway: Gate, key: string, session?: KeySession): Server {
  const server = new Server(
    { name: packageJson.name, version: packageJson.version },
    { capabilities: { tools: {} }, instructions: instructions(session) },
  );

  async function lookUp(input: unknown): Promise<Action> {
    // Bad input goes to the gate all the same, which has no such operation and records the attempt.
    if (!statusInput.safeParse(input).success) {
      await gateway.submit(key, { operation: STATUS_TOOL }).catch((error: unknown) => {
        if (toErrorBody(error).code !== 'denied') throw error;
      });
    }
    const { id, waitSeconds } = parseInput(statusInput, input, `The input of ${STATUS_TOOL}`);
    return gateway.action(key, id, Math.min(waitSeconds, TRANSPORT_LIMITS.mcpWaitSeconds));
  }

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
    const isLookUp = params.name === STATUS_TOOL;
    try {
      session ??= await sessionOfKey(gateway, key);
      const action = await (isLookUp
        ? lookUp(params.arguments ?? {})
        : gateway.submit(key, proposalOf(params)));
      return toolResult(action, action.status !== 'executed' && !isPending(action.status));
    } catch (error) {
      const refusal = toRefusal(error);
      // Neither says anything of the change itself, and an agent must not take it for denied.
      const isOpen = isLookUp || isOutOfReach(error);
      return toolResult({ ...(!isOpen && { status: 'denied' }), ...refusal }, true);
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

function toolResult(action: Record<string, unknown>, isError: boolean): CallToolResult {
  const content = [{ type: 'text' as const, text: JSON.stringify(action) }];
  return { content, structuredContent: action, isError };
}
