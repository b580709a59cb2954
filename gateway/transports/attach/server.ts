import { once } from 'node:events';
import fs from 'node:fs';
import { createServer, type Socket } from 'node:net';
import type { Connection } from '../../contract/connection.ts';
import { SallyportError, toRefusal } from '../../contract/errors.ts';
import { TRANSPORT_LIMITS } from '../../contract/limits.ts';
import { receive, send, type Request } from './messages.ts';
import { socketFolder, withSocketAddress } from './socket-address.ts';

/** Lets this OS user's other processes reach the gateway. Returns the function that stops it. */
export async function serveAttachSocket(home: string, gateway: Connection): Promise<() => void> {
  const folder = socketFolder(home);
  const removeFolder = () => fs.rmSync(folder, { recursive: true, force: true });
  // The caller owns the workspace, so whatever lies here was left by an owner that was killed.
  removeFolder();
  fs.mkdirSync(folder, { mode: 0o700 });

  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    serveClient(socket, gateway);
  });
  await withSocketAddress(home, (address) => once(server.listen(address), 'listening'));

  return () => {
    server.close();
    removeFolder();
    for (const socket of sockets) socket.destroy();
  };
}

function serveClient(socket: Socket, gateway: Connection): void {
  const subscriptions = new Map<number, () => void>();
  socket.on('close', () => subscriptions.forEach((unsubscribe) => unsubscribe()));

  async function subscribe(id: number, token: string): Promise<void> {
    const unsubscribe = await gateway.subscribe(token, (notice) => send(socket, { id, notice }));
    if (socket.destroyed) unsubscribe();
    else subscriptions.set(id, unsubscribe);
  }

  async function answer(request: Request): Promise<unknown> {
    switch (request.method) {
      case 'login':
        return gateway.login(request.credentials, request.via);
      case 'submit':
        return gateway.submit(request.credential, request.proposal);
      case 'action':
        return gateway.action(request.credential, request.action, request.waitSeconds);
      case 'subscribe':
        return subscribe(request.id, request.token);
      case 'unsubscribe':
        subscriptions.get(request.subscription)?.();
        return subscriptions.delete(request.subscription);
      default:
        throw new SallyportError('invalid_input', 'The running Sallyport has no such method.');
    }
  }

  receive<Request>(socket, TRANSPORT_LIMITS.attachLineChars, (request) => {
    const { id } = request;
    answer(request).then(
      (value) => send(socket, { id, value }),
      (error) => send(socket, { id, refusal: toRefusal(error) }),
    );
  });
}
