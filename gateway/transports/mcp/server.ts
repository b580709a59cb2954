import { Server, type CallToolResult } from '@modelcontextprotocol/server';
import packageJson from '../../../package.json' with { type: 'json' };
import { isPending, type Action, type Proposal } from '../../contract/action.ts';
import type { Connection } from '../../contract/connection.ts';
import { parseInput, toRefusal } from '../../contract/errors.ts';
import { createClient } from '../client.ts';
import {
  operationOf,
  outsideTools,
  STATUS_TOOL,
  statusInput,
  toolsFor,
  type KeySession,
} from './tools.ts';

export type Gate = Pick<Connection, 'submit' | 'action'>;

/** Under this key of `_meta`, a client may give `idempotencyKey`, `dryRun`, `reason` and `claims`. */
const EXTRAS = 'sallyport/proposal';

/** Throws unless this is a live key. A person's token would get data that no agent may see. */
export function sessionOfKey(gateway: Gate, key: string): Promise<KeySession> {
  return createClient(gateway, key).call('session.current', {});
}

/**
 * The SDK's low-level server, because the high-level one would turn bad input away by itself, and
 * every call by an agent must reach the gate and the audit log.
 */
export function createMcpServer(gateway: Gate, key: string, session: KeySession): Server {
  const server = new Server(
    { name: packageJson.name, version: packageJson.version },
    { capabilities: { tools: {} }, instructions: instructions(session) },
  );

  function act(tool: string, input: unknown, extras: unknown): Promise<Action> {
    if (tool !== STATUS_TOOL) {
      const proposal = { ...(extras as object), operation: operationOf(tool), input };
      return gateway.submit(key, proposal as Proposal);
    }
    const { id, waitSeconds } = parseInput(statusInput, input, `The input of ${STATUS_TOOL}`);
    return gateway.action(key, id, waitSeconds);
  }

  server.setRequestHandler('tools/list', async () => ({
    tools: [...toolsFor(session), ...(await outsideTools(createClient(gateway, key)))],
  }));
  server.setRequestHandler('tools/call', async ({ params }) => {
    try {
      const action = await act(params.name, params.arguments ?? {}, params._meta?.[EXTRAS]);
      return toolResult(action, action.status !== 'executed' && !isPending(action.status));
    } catch (error) {
      return toolResult({ status: 'denied', ...toRefusal(error) }, true);
    }
  });
  return server;
}

function instructions({ kb }: KeySession): string {
  return (
    `These tools work on the knowledgebase ${JSON.stringify(kb)}. Each answers with an action. ` +
    'If its status is awaiting_approval, nothing has changed yet: a person must approve it in ' +
    `Sallyport. Do not call the tool again; wait for the decision with ${STATUS_TOOL}. ` +
    'In the steps of a plan, write ontology.correct for the tool ontology_correct, and so on.'
  );
}

function toolResult(action: Record<string, unknown>, isError: boolean): CallToolResult {
  const content = [{ type: 'text' as const, text: JSON.stringify(action) }];
  return { content, structuredContent: action, isError };
}
