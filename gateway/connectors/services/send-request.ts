import { once } from 'node:events';
import { request, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import { CONNECTOR_LIMITS } from '../../contract/limits.ts';
import type { ServiceRequest } from './routes.ts';

/** One exchange with a port on loopback. It follows no redirect, and uses no proxy. */
export async function sendRequest(
  port: number,
  { method, path, query = {}, body }: ServiceRequest,
  headers: OutgoingHttpHeaders,
  signal: AbortSignal,
) {
  const search = new URLSearchParams(query).toString();
  const typed = {
    'content-type': 'application/json',
    'content-length': Buffer.byteLength(body ?? ''),
  };
  const sending = request({
    ...{ host: '127.0.0.1', port, method, signal, agent: false },
    path: search ? `${path}?${search}` : path,
    headers: { ...headers, ...(body !== undefined && typed) },
  });
  // Once there is a response, reading it reports a failure.
  sending.on('error', () => undefined).end(body);
  // A switch of protocols closes the request, with no response and no error.
  const closed = new AbortController();
  sending.on('close', () => closed.abort());
  const [response] = (await once(sending, 'response', { signal: closed.signal })) as [
    IncomingMessage,
  ];
  let text = '';
  for await (const chunk of response.setEncoding('utf8') as AsyncIterable<string>) {
    text += chunk;
    if (text.length > 2 * CONNECTOR_LIMITS.outputChars) break;
  }
  return { status: response.statusCode ?? 0, text };
}
