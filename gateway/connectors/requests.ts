import type { Json, JsonObject } from '../contract/json.ts';
import { isJsonObject } from '../contract/json.ts';

/** A server's own answer that it could not serve a request. The message is a stranger's. */
export class ServerError extends Error {
  readonly code: unknown;

  constructor({ code, message }: JsonObject) {
    super(typeof message === 'string' ? message : '');
    this.code = code;
  }
}

interface Patience {
  timeoutMs: number;
  signal?: AbortSignal;
}

export type Ask = ReturnType<typeof createRequests>['ask'];

/** The SDK's client counts from 0, and sends only the handshake. */
const FIRST_ID = 1000;

/**
 * Pairs requests with their answers. The SDK's client would parse each message by five schemas, and
 * whoever asks here parses the result anyway. After a timeout or an abort, they kill the server.
 */
export function createRequests(send: (message: object) => void) {
  const waiting = new Map<unknown, (outcome: Error | JsonObject) => void>();
  let nextId = FIRST_ID;
  let ended: Error | undefined;

  function ask(method: string, params: Record<string, unknown>, { timeoutMs, signal }: Patience) {
    return new Promise<Json | undefined>((resolve, reject) => {
      if (ended) throw ended;
      signal?.throwIfAborted();
      const id = nextId++;
      send({ jsonrpc: '2.0', id, method, params });
      const giveUp = () => waiting.get(id)?.(new Error(`There was no answer to ${method}.`));
      const timer = setTimeout(giveUp, timeoutMs);
      signal?.addEventListener('abort', giveUp);
      waiting.set(id, (outcome) => {
        waiting.delete(id);
        clearTimeout(timer);
        signal?.removeEventListener('abort', giveUp);
        if (outcome instanceof Error) reject(outcome);
        else if (isJsonObject(outcome.error)) reject(new ServerError(outcome.error));
        else resolve(outcome.result);
      });
    });
  }

  return {
    ask,
    /** Whether a stranger's message answered a request. The server's own requests have ids too. */
    take(message: unknown): boolean {
      if (!isJsonObject(message) || 'method' in message) return false;
      const settle = waiting.get(message.id);
      settle?.(message);
      return settle !== undefined;
    },
    end(): void {
      ended = new Error('The server has ended.');
      for (const settle of waiting.values()) settle(ended);
    },
  };
}
