import type { IncomingMessage } from 'node:http';
import { isPending } from '../../contract/action.ts';
import type { Connection } from '../../contract/connection.ts';
import { SallyportError, toRefusal } from '../../contract/errors.ts';
import { bearerCredential, jsonBody, proposalIn, queryOf, waitSeconds } from './request.ts';
import type { Answer } from './respond.ts';

interface Route {
  method: 'GET' | 'POST';
  path: RegExp;
  /** The query parameters that it takes. */
  parameters?: string[];
  answer(
    gateway: Connection,
    request: IncomingMessage,
    url: { id: string; query: URLSearchParams },
  ): Promise<Answer>;
}

// The bodies are a stranger's values. The gate parses them, so that it can record a refusal.
const ROUTES: Route[] = [
  {
    method: 'POST',
    path: /^\/v1\/actions$/,
    async answer(gateway, request) {
      const credential = bearerCredential(request);
      const action = await gateway.submit(credential, await proposalIn(request));
      if (!isPending(action.status)) return { status: 200, body: action };
      return { status: 202, body: action, headers: { location: `/v1/actions/${action.id}` } };
    },
  },
  {
    method: 'GET',
    path: /^\/v1\/actions\/([^/]+)$/,
    parameters: ['wait'],
    async answer(gateway, request, { id, query }) {
      const action = await gateway.action(bearerCredential(request), id, waitSeconds(query));
      return { status: 200, body: action };
    },
  },
  {
    method: 'POST',
    path: /^\/v1\/login$/,
    async answer(gateway, request) {
      const credentials = (await jsonBody(request)) as Parameters<Connection['login']>[0];
      return { status: 200, body: await gateway.login(credentials, 'http') };
    },
  },
  {
    method: 'GET',
    path: /^\/v1\/openapi\.json$/,
    async answer(_, { headers }) {
      const { openApiDocument } = await import('./openapi.ts');
      return { status: 200, body: openApiDocument(`http://${headers.host}`) };
    },
  },
];

export async function route(gateway: Connection, request: IncomingMessage): Promise<Answer> {
  const [path = '', search = ''] = (request.url ?? '').split('?', 2);
  for (const candidate of ROUTES) {
    const match = candidate.path.exec(path);
    if (!match) continue;
    const { method, parameters = [] } = candidate;
    if (request.method === method) {
      const query = queryOf(search, parameters);
      return candidate.answer(gateway, request, { id: match[1] ?? '', query });
    }
    const refusal = toRefusal(new SallyportError('invalid_input', `Use ${method} for this path.`));
    return { status: 405, body: refusal, headers: { allow: method } };
  }
  const paths =
    'Operations go to /v1/actions, MCP to /mcp, and /v1/openapi.json describes the API.';
  throw new SallyportError('not_found', `There is no such path. ${paths}`);
}
