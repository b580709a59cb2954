import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler } from '@modelcontextprotocol/server';
import type { Connection } from '../../contract/connection.ts';
import { isJsonObject } from '../../contract/json.ts';
import { bearerCredential, jsonBody } from '../http/request.ts';
import { createMcpServer, sessionOfKey } from './server.ts';

/** MCP over Streamable HTTP. It throws a refusal before it answers, and never after. */
export function mcpEndpoint(gateway: Connection) {
  const handlers = new Map<string, ReturnType<typeof toNodeHandler>>();

  async function checkedHandler(key: string) {
    handlers.delete(key);
    const session = await sessionOfKey(gateway, key);
    const handler = toNodeHandler(createMcpHandler(() => createMcpServer(gateway, key, session)));
    handlers.set(key, handler);
    return handler;
  }

  return async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const key = bearerCredential(request);
    const body = request.method === 'POST' ? await jsonBody(request) : undefined;
    // The gate checks the key of a tool call itself, so a known key need not be checked twice.
    const known = isJsonObject(body) && body.method === 'tools/call' && handlers.get(key);
    const handler = known || (await checkedHandler(key));
    await handler(request, response, body);
  };
}
