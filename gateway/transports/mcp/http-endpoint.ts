import type { IncomingMessage, ServerResponse } from 'node:http';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, type JSONRPCMessage } from '@modelcontextprotocol/server';
import type { Action } from '../../contract/action.ts';
import { fromRefusal, type Refusal } from '../../contract/errors.ts';
import { bearerCredential, jsonBody } from '../http/request.ts';
import { respond } from '../http/respond.ts';
import { keepServer, type KeptServer } from './kept-server.ts';
import { plainCall } from './plain-call.ts';
import { createMcpServer, sessionOfKey, type Gate } from './server.ts';
import type { KeySession } from './tools.ts';

/**
 * The SDK's handler makes a server, a web request and a stream for each message, which costs more
 * than the gate does. So plain tool calls go to a server that is kept, and are answered as JSON.
 */
function serversFor(gateway: Gate, key: string, session: KeySession) {
  const create = () => createMcpServer(gateway, key, session);
  const byRevision = new Map<string, KeptServer>();
  return {
    general: toNodeHandler(createMcpHandler(create)),
    kept(revision: string): KeptServer {
      const server = byRevision.get(revision) ?? keepServer(create);
      byRevision.set(revision, server);
      return server;
    },
  };
}

/** The protocol wants a 401, and not a tool's error, for a key that has ended. */
function refusalOfKey(answer: JSONRPCMessage): Refusal | undefined {
  const said = 'result' in answer ? (answer.result.structuredContent as Partial<Action>) : {};
  const isOfKey = said.error?.code === 'unauthenticated' && said.operation === undefined;
  return isOfKey ? (said as Refusal) : undefined;
}

/** MCP over Streamable HTTP. It throws a refusal before it answers, and never after. */
export function mcpEndpoint(gateway: Gate) {
  const byKey = new Map<string, ReturnType<typeof serversFor>>();

  async function checked(key: string) {
    const session = await sessionOfKey(gateway, key).catch((error: unknown) => {
      byKey.delete(key);
      throw error;
    });
    const servers = byKey.get(key) ?? serversFor(gateway, key, session);
    byKey.set(key, servers);
    return servers;
  }

  return async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const key = bearerCredential(request);
    const body = request.method === 'POST' ? await jsonBody(request) : undefined;
    const call = plainCall(request, body);
    if (!call) return (await checked(key)).general(request, response, body);
    // The gate checks the key of a tool call itself, so a known key need not be checked twice.
    const servers = byKey.get(key) ?? (await checked(key));
    const answer = await servers.kept(call.revision)(call.request);
    const refusal = refusalOfKey(answer);
    if (!refusal) return respond(response, { status: 200, body: answer });
    byKey.delete(key);
    throw fromRefusal(refusal);
  };
}
