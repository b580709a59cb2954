import type { IncomingMessage } from 'node:http';
import {
  classifyInboundRequest,
  isJsonContentType,
  SUPPORTED_PROTOCOL_VERSIONS,
  type JSONRPCRequest,
} from '@modelcontextprotocol/server';
import { isJsonObject } from '../../contract/json.ts';

const STATELESS_REVISION = '2026-07-28';

/**
 * Recognises a tool call whose headers are just as they should be. It refuses nothing: whatever it
 * passes over goes to the SDK's own handler, which knows how to answer each mistake.
 */
export function plainCall({ headers }: IncomingMessage, body: unknown) {
  if (!isJsonObject(body) || body.method !== 'tools/call' || !('id' in body)) return undefined;
  const { accept = '', 'mcp-protocol-version': revision } = headers;
  const takesBoth = accept.includes('application/json') && accept.includes('text/event-stream');
  if (!takesBoth || !isJsonContentType(headers['content-type'] ?? null)) return undefined;
  if (typeof revision !== 'string') return undefined;

  const { kind } = classifyInboundRequest({
    httpMethod: 'POST',
    protocolVersionHeader: revision,
    body,
  });
  const request = body as JSONRPCRequest;
  const isPlain =
    kind === 'modern'
      ? revision === STATELESS_REVISION &&
        headers['mcp-method'] === request.method &&
        headers['mcp-name'] === request.params?.name
      : kind === 'legacy' && SUPPORTED_PROTOCOL_VERSIONS.includes(revision);
  return isPlain ? { revision, request } : undefined;
}
