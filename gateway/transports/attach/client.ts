import { once } from 'node:events';
import { createConnection, type Socket } from 'node:net';
import type { Connection } from '../../contract/connection.ts';
import { fromRefusal, SallyportError } from '../../contract/errors.ts';
import type { Notice } from '../../contract/notice.ts';
import { receive, send, type Call, type Reply } from './messages.ts';
import { withSocketAddress } from './socket-address.ts';

export interface WorkspaceConnection extends Connection {
  /** Whether another process owns the workspace. */
  attached: boolean;
  /** Resolves if that process goes away. Every call fails from then on. */
  lost: Promise<SallyportError>;
}

/** Connects to the process that owns the workspace, if there is one and it shares it. */
export function attach(home: string): Promise<WorkspaceConnection | undefined> {
  const connecting = withSocketAddress(home, async (address) => {
    const socket = createConnection(address);
    await once(socket, 'connect');
    return connectionOver(socket);
  });
  return connecting.catch(() => undefined);
}

function ownerGone(): SallyportError {
  return new SallyportError(
    'ledger_unavailable',
    'The Sallyport process that owned this workspace has stopped. A change that was under way ' +
      'may have been made: once it runs again, check before you repeat one.',
  );
}

function connectionOver(socket: Socket): WorkspaceConnection {
  const waiting = new Map<number, PromiseWithResolvers<unknown>>();
  const listeners = new Map<number, (notice: Notice) => void>();
  const lost = Promise.withResolvers<SallyportError>();
  let lastId = 0;
  let closed = false;

  receive<Reply>(socket, undefined, (reply) => {
    if ('notice' in reply) return listeners.get(reply.id)?.(reply.notice);
    const caller = waiting.get(reply.id);
    waiting.delete(reply.id);
    if ('refusal' in reply) caller?.reject(fromRefusal(reply.refusal));
    else caller?.resolve(reply.value);
  });
  socket.on('close', () => {
    for (const caller of waiting.values()) caller.reject(ownerGone());
    if (!closed) lost.resolve(ownerGone());
  });

  function request<Answer>(call: Call, id = ++lastId): Promise<Answer> {
    if (!socket.writable) return Promise.reject(ownerGone());
    const caller = Promise.withResolvers<unknown>();
    waiting.set(id, caller);
    send(socket, { ...call, id });
    return caller.promise as Promise<Answer>;
  }

  return {
    attached: true,
    lost: lost.promise,
    login: (credentials, via) => request({ method: 'login', credentials, via }),
    submit: (credential, proposal) => request({ method: 'submit', credential, proposal }),
    action: (credential, action, waitSeconds) =>
      request({ method: 'action', credential, action, waitSeconds }),
    async subscribe(token, listener) {
      const subscription = ++lastId;
      listeners.set(subscription, listener);
      await request({ method: 'subscribe', token }, subscription);
      return () => {
        listeners.delete(subscription);
        send(socket, { method: 'unsubscribe', subscription, id: ++lastId });
      };
    },
    close() {
      closed = true;
      socket.destroy();
      return Promise.resolve();
    },
  };
}
