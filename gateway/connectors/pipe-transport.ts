import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import { CONNECTOR_LIMITS } from '../contract/limits.ts';
import type { Sandbox } from './sandbox.ts';

export type Command = Awaited<ReturnType<Sandbox['commandFor']>>;

/** Until bubblewrap has tied the sandbox's life to its own, killing it would leave that behind. */
const SET_UP_MS = 500;

/**
 * MCP on a child's stdio. The SDK's own transport gives a server seconds to end, and a revoked one
 * gets none. It also wakes the server for each message; here those of one tick are one write.
 */
export function spawnTransport({ command, args, env }: Command) {
  const child = spawn(command, args, { env });
  const spawned = once(child, 'spawn');
  const ended = new Promise<void>((resolve) => child.on('close', () => resolve()));
  const incoming = new ReadBuffer({ maxBufferSize: CONNECTOR_LIMITS.messageBytes });
  const setUp = Promise.withResolvers<void>();
  void sleep(SET_UP_MS).then(setUp.resolve);

  function deliver(): void {
    for (;;) {
      try {
        const message = incoming.readMessage();
        if (!message) return;
        transport.onmessage?.(message);
      } catch {
        // A line that is no message is passed over.
      }
    }
  }

  const transport: Transport = {
    async start() {
      child.stdout.on('data', (chunk: Buffer) => {
        try {
          incoming.append(chunk);
          deliver();
        } catch {
          void transport.close();
        }
      });
      await spawned;
    },
    send(message) {
      child.stdin.cork();
      child.stdin.write(serializeMessage(message));
      process.nextTick(() => child.stdin.uncork());
      return Promise.resolve();
    },
    async close() {
      await setUp.promise;
      child.kill('SIGKILL');
      await ended;
    },
  };
  // A broken pipe or a failed start ends in `close`, which fails every request that waits.
  for (const emitter of [child, child.stdin, child.stdout]) emitter.on('error', () => {});
  child.on('close', () => transport.onclose?.());
  return { transport, stderr: child.stderr, ended, markSetUp: setUp.resolve };
}
