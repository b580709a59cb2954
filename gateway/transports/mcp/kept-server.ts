import type {
  JSONRPCMessage,
  JSONRPCRequest,
  Server,
  Transport,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

export type KeptServer = (request: JSONRPCRequest) => Promise<JSONRPCMessage>;

/**
 * One SDK server that answers many requests, all of one revision. `serveStdio` is the SDK's entry
 * for any connection that lasts, and it settles the revision by the first request.
 */
export function keepServer(create: () => Server): KeptServer {
  const waiting = new Map<unknown, (answer: JSONRPCMessage) => void>();
  let lastId = 0;
  const transport: Transport = {
    start: () => Promise.resolve(),
    close: () => Promise.resolve(),
    send(message) {
      if ('id' in message) waiting.get(message.id)?.(message);
      return Promise.resolve();
    },
  };
  serveStdio(create, { transport });

  return (request) =>
    new Promise((resolve) => {
      // Clients that share a key may pick the same id.
      const id = ++lastId;
      waiting.set(id, (answer) => {
        waiting.delete(id);
        resolve({ ...answer, id: request.id });
      });
      transport.onmessage?.({ ...request, id });
    });
}
