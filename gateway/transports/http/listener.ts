import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Connection, Listener } from '../../contract/connection.ts';
import { ERROR_STATUS, SallyportError, toErrorBody, toRefusal } from '../../contract/errors.ts';
import type { mcpEndpoint } from '../mcp/http-endpoint.ts';
import { refuseOtherSites } from './request.ts';
import { respond, type Answer } from './respond.ts';
import { route } from './routes.ts';

const LOOPBACK = '127.0.0.1';
const MCP_PATH = /^\/mcp\/?$/;

/** Serves the HTTP API on loopback. Port 0 picks a free one. */
export async function listen(gateway: Connection, port: number): Promise<Listener> {
  const server = createServer();
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (cause) {
    const message = `Cannot listen on port ${port} (${toErrorBody(cause).message}). Pick another.`;
    throw new SallyportError('conflict', message, { cause });
  }
  const boundPort = (server.address() as AddressInfo).port;
  const ownHosts = [LOOPBACK, 'localhost'].map(
    (name) => new URL(`http://${name}:${boundPort}`).host,
  );

  let mcp: Promise<ReturnType<typeof mcpEndpoint>> | undefined;
  async function answerMcp(request: IncomingMessage, response: ServerResponse): Promise<void> {
    mcp ??= import('../mcp/http-endpoint.ts').then((loaded) => loaded.mcpEndpoint(gateway));
    const endpoint = await mcp;
    await endpoint(request, response);
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      refuseOtherSites(request, ownHosts);
      if (MCP_PATH.test(request.url ?? '')) await answerMcp(request, response);
      else respond(response, await route(gateway, request));
    } catch (error) {
      respond(response, refuse(error));
    }
  }
  server.on('request', (request, response) => void handle(request, response));

  return {
    url: `http://${LOOPBACK}:${boundPort}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function refuse(error: unknown): Answer {
  const body = toRefusal(error);
  const status = ERROR_STATUS[body.error.code];
  return { status, body, headers: status === 401 ? { 'www-authenticate': 'Bearer' } : undefined };
}
