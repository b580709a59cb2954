import { request as httpRequest, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import type { Connection } from '../../contract/connection.ts';
import { fromRefusal, SallyportError, toErrorBody, type Refusal } from '../../contract/errors.ts';

export { createClient } from '../client.ts';

/** The HTTP API at `url`, as `serve` prints it, for `createClient`. */
export function httpConnection(url: string): Pick<Connection, 'login' | 'submit' | 'action'> {
  if (!/^http:\/\/(127\.0\.0\.1|localhost):\d+\/?$/.test(url)) {
    throw new SallyportError('invalid_input', `${url} is not of the form http://127.0.0.1:PORT.`);
  }

  // Not `fetch`, which gives up on a long wait and may be sent through a proxy.
  function send(path: string, credential?: string, body?: object): Promise<IncomingMessage> {
    const headers = {
      'content-type': 'application/json',
      ...(credential && { authorization: `Bearer ${credential}` }),
    };
    return new Promise((resolve, reject) => {
      httpRequest(new URL(path, url), { method: body ? 'POST' : 'GET', headers }, resolve)
        .on('error', (cause) => {
          const message = `Sallyport did not answer at ${url}: ${toErrorBody(cause).message}`;
          reject(new SallyportError('ledger_unavailable', message, { cause }));
        })
        .end(JSON.stringify(body));
    });
  }

  async function ask<Answer>(...request: Parameters<typeof send>): Promise<Answer> {
    const response = await send(...request);
    const body = await json(response);
    if (response.statusCode === 200 || response.statusCode === 202) return body as Answer;
    throw fromRefusal(body as Refusal);
  }

  return {
    login: (credentials) => ask('/v1/login', undefined, credentials),
    submit: (credential, proposal) => ask('/v1/actions', credential, proposal),
    action: (credential, id, waitSeconds = 0) =>
      ask(`/v1/actions/${encodeURIComponent(id)}?wait=${waitSeconds.toFixed(3)}`, credential),
  };
}
