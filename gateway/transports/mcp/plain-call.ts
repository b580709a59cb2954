import type { IncomingMessage } from 'node:http';
import {
  classifyInboundRequest,
  isJsonContentType,
  SERVER_INFO_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
  type CallToolRequestParams,
} from '@modelcontextprotocol/server';
import { isJsonObject } from '../../contract/json.ts';
import { SERVER_INFO } from './server.ts';

const STATELESS_REVISION = '2026-07-28';
const STATELESS_FIELDS = { resultType: 'complete', _meta: { [SERVER_INFO_META_KEY]: SERVER_INFO } };

function arePlain(params: unknown): params is CallToolRequestParams {
  if (!isJsonObject(params)) return false;
  const { name, arguments: input = {}, _meta, ...others } = params;
  return typeof name === 'string' && isJsonObject(input) && Object.keys(others).length === 0;
}

/**
 * The SDK's handler makes a server, a web request and a stream for each message, which costs more
 * than the gate does. So this recognises a tool call that is just as it should be. It refuses
 * nothing: whatever it passes over goes to that handler, which knows how to answer each mistake.
 */
export function plainCall({ headers }: IncomingMessage, body: unknown) {
  if (!isJsonObject(body) || body.method !== 'tools/call' || !('id' in body)) return undefined;
  const { id, method } = body;
  const params: unknown = body.params;
  const { accept = '', 'mcp-protocol-version': revision } = headers;
  const takesBoth = accept.includes('application/json') && accept.includes('text/event-stream');
  if (!takesBoth || !isJsonContentType(headers['content-type'] ?? null)) return undefined;
  if (typeof revision !== 'string' || !arePlain(params)) return undefined;

  const { kind } = classifyInboundRequest({
    httpMethod: 'POST',
    protocolVersionHeader: revision,
    body,
  });
  const isPlain =
    kind === 'modern'
      ? revision === STATELESS_REVISION &&
        headers['mcp-method'] === method &&
        headers['mcp-name'] === params.name
      : kind === 'legacy' && SUPPORTED_PROTOCOL_VERSIONS.includes(revision);
  if (!isPlain) return undefined;
  const fields = kind === 'modern' ? STATELESS_FIELDS : undefined;
  const answer = (result: object) => ({ jsonrpc: '2.0', id, result: { ...result, ...fields } });
  return { params, answer };
}
