import type { CallToolRequestParams } from '@modelcontextprotocol/server';
import { isPending, type Action } from '../../contract/action.ts';
import type { Connection } from '../../contract/connection.ts';
import { parseInput, toErrorBody, toRefusal } from '../../contract/errors.ts';
import { TRANSPORT_LIMITS } from '../../contract/limits.ts';
import { proposalOf } from './proposal-of.ts';
import { STATUS_TOOL, statusInput } from './tools.ts';

export type Gate = Pick<Connection, 'submit' | 'action'>;

/** The app is closed, nobody has signed in, or its disk is failing. */
export function isOutOfReach(error: unknown): boolean {
  return ['ledger_unavailable', 'workspace_locked'].includes(toErrorBody(error).code);
}

async function lookUp(gateway: Gate, key: string, input: unknown): Promise<Action> {
  // Bad input goes to the gate all the same, which has no such operation and records the attempt.
  if (!statusInput.safeParse(input).success) {
    await gateway.submit(key, { operation: STATUS_TOOL }).catch((error: unknown) => {
      if (toErrorBody(error).code !== 'denied') throw error;
    });
  }
  const { id, waitSeconds } = parseInput(statusInput, input, `The input of ${STATUS_TOOL}`);
  return gateway.action(key, id, Math.min(waitSeconds, TRANSPORT_LIMITS.mcpWaitSeconds));
}

function toolResult(action: Record<string, unknown>, isError: boolean) {
  const content = [{ type: 'text' as const, text: JSON.stringify(action) }];
  return { content, structuredContent: action, isError };
}

/** `key` must be known for a key, and no person's token. It throws the gate's refusal. */
export async function callTool(gateway: Gate, key: string, params: CallToolRequestParams) {
  const action = await (params.name === STATUS_TOOL
    ? lookUp(gateway, key, params.arguments ?? {})
    : gateway.submit(key, proposalOf(params)));
  return toolResult(action, action.status !== 'executed' && !isPending(action.status));
}

export function refusedCall({ name }: CallToolRequestParams, error: unknown) {
  // Neither says anything of the change itself, and an agent must not take it for denied.
  const isOpen = name === STATUS_TOOL || isOutOfReach(error);
  return toolResult({ ...(!isOpen && { status: 'denied' }), ...toRefusal(error) }, true);
}
