import type { IncomingMessage } from 'node:http';
import type { Proposal } from '../../contract/action.ts';
import { SallyportError } from '../../contract/errors.ts';
import { isJsonObject } from '../../contract/json.ts';
import { GATE_LIMITS } from '../../contract/limits.ts';
import { parseStrictJson } from '../../formats/strict-json.ts';

/** A web page can make a browser call loopback, directly or by rebinding its own name to it. */
export function refuseOtherSites(request: IncomingMessage, ownHosts: string[]): void {
  const { host = '', origin } = request.headers;
  if (!ownHosts.includes(host.toLowerCase())) {
    throw new SallyportError('denied', `The Host header must be ${ownHosts.join(' or ')}.`);
  }
  if (origin !== undefined && !ownHosts.some((own) => origin === `http://${own}`)) {
    throw new SallyportError('denied', 'Calls from a web page on another origin are refused.');
  }
}

export function bearerCredential(request: IncomingMessage): string {
  const credential = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
  if (credential) return credential;
  throw new SallyportError(
    'unauthenticated',
    'Send "Authorization: Bearer" with a token from POST /v1/login, or with a session key.',
  );
}

export async function jsonBody(request: IncomingMessage): Promise<unknown> {
  return parseStrictJson(await bodyBytes(request), 'The request body');
}

function bodyBytes(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let sizeBytes = 0;
    function take(chunk: Buffer): void {
      chunks.push(chunk);
      sizeBytes += chunk.length;
      if (sizeBytes <= GATE_LIMITS.bodyBytes) return;
      // The rest is read and dropped: closing now could reset the connection before the answer.
      request.off('data', take);
      const message = `The request body is over ${GATE_LIMITS.bodyBytes} bytes. Send less at once.`;
      reject(new SallyportError('too_large', message));
    }
    request.on('data', take);
    request.on('end', () => resolve(Buffer.concat(chunks)));
    request.on('error', reject);
  });
}

/** A stranger's value, for the gate to check. `Idempotency-Key` stands for the body's field. */
export async function proposalIn(request: IncomingMessage): Promise<Proposal> {
  const body = await jsonBody(request);
  const idempotencyKey = request.headers['idempotency-key'];
  if (idempotencyKey === undefined || !isJsonObject(body)) return body as Proposal;
  const proposal = { idempotencyKey, ...body };
  if (proposal.idempotencyKey === idempotencyKey) return proposal as Proposal;
  throw new SallyportError('invalid_input', 'Idempotency-Key and idempotencyKey differ. Send one.');
}

/** One that was passed over, such as `?dryRun=true`, would let a write run that was not meant to. */
export function queryOf(search: string, known: string[]): URLSearchParams {
  const query = new URLSearchParams(search);
  if (query.keys().every((name) => known.includes(name))) return query;
  const taken = known.length ? `only ${known.join(', ')}` : 'nothing; options go in the body';
  throw new SallyportError('invalid_input', `After the "?", this path takes ${taken}.`);
}

export function waitSeconds(query: URLSearchParams): number {
  const wait = query.get('wait') ?? '0';
  if (/^\d+(\.\d+)?$/.test(wait)) return Math.min(Number(wait), GATE_LIMITS.waitSeconds);
  throw new SallyportError('invalid_input', '`wait` must be a number of seconds, such as 30.');
}
