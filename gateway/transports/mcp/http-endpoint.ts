import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import { toErrorBody } from '../../contract/errors.ts';
import { bearerCredential, jsonBody } from '../http/request.ts';
import { respond } from '../http/respond.ts';
import { callTool, refusedCall, type Gate } from './call-tool.ts';
import { plainCall } from './plain-call.ts';
import { createMcpServer, sessionOfKey } from './server.ts';

/** MCP over Streamable HTTP. It throws a refusal before it answers, and never after. */
export function mcpEndpoint(gateway: Gate) {
  const byKey = new Map<string, ReturnType<typeof toNodeHandler>>();

  async function handlerFor(key: string) {
    const session = await sessionOfKey(gateway, key).catch((error: unknown) => {
      byKey.delete(key);
      throw error;
    });
    const handler =
      byKey.get(key) ??
      toNodeHandler(createMcpHandler(() => createMcpServer(gateway, key, session)));
    byKey.set(key, handler);
    return handler;
  }

  return async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const key = bearerCredential(request);
    const body = request.method === 'POST' ? await jsonBody(request) : undefined;
    const call = plainCall(request, body);
    if (!call) return (await handlerFor(key))(request, response, body);
    // The gate checks the key of a tool call itself, so a known key need not be checked twice.
    if (!byKey.has(key)) await handlerFor(key);
    const result = await callTool(gateway, key, call.params).catch((error: unknown) => {
      if (toErrorBody(error).code !== 'unauthenticated') return refusedCall(call.params, error);
      // The protocol wants a 401, and not a tool's error, for a key that has ended.
      byKey.delete(key);
      throw error;
    });
    respond(response, { status: 200, body: call.answer(result) });
  };
}
