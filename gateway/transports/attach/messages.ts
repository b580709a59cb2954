import type { Socket } from 'node:net';
import split from 'split2';
import type { Proposal } from '../../contract/action.ts';
import type { Refusal } from '../../contract/errors.ts';
import type { Notice } from '../../contract/notice.ts';

export type Call =
  | { method: 'login'; credentials: { name: string; passphrase: string }; via?: 'http' }
  | { method: 'submit'; credential: string; proposal: Proposal }
  | { method: 'action'; credential: string; action: string; waitSeconds?: number }
  | { method: 'subscribe'; token: string }
  | { method: 'unsubscribe'; subscription: number };

export type Request = Call & { id: number };

/** A notice carries the id of the request that subscribed. */
export type Reply = { id: number } & (
  { value?: unknown } | { refusal: Refusal } | { notice: Notice }
);

export function send(socket: Socket, message: Request | Reply): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`);
}

/** One JSON value a line. Anything else ends the connection. */
export function receive<Message>(
  socket: Socket,
  maxLength: number | undefined,
  listener: (message: Message) => void,
): void {
  socket
    .on('error', () => socket.destroy())
    .pipe(split((line) => JSON.parse(line) as unknown, { maxLength }))
    .on('error', () => socket.destroy())
    .on('data', listener);
}
