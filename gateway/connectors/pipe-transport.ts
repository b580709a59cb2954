import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseJSONRPCMessage, type Transport } from '@modelcontextprotocol/client';
import split from 'split2';
import { CONNECTOR_LIMITS } from '../contract/limits.ts';
import { createRequests } from './requests.ts';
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
  const requests = createRequests(write);
  const setUp = Promise.withResolvers<void>();
  void sleep(SET_UP_MS).then(setUp.resolve);

  function write(message: object): void {
    const line = `${JSON.stringify(message)}\n`;
    child.stdin.cork();
    child.stdin.write(line);
    process.nextTick(() => child.stdin.uncork());
  }

  function deliver(line: string): undefined {
    try {
      const message: unknown = JSON.parse(line);
      if (!requests.take(message)) transport.onmessage?.(parseJSONRPCMessage(message));
    } catch {
      // A line that is no message is passed over.
    }
  }

  const transport: Transport = {
    async start() {
      const lines = split('\n', deliver, { maxLength: CONNECTOR_LIMITS.messageBytes });
      child.stdout.pipe(lines).on('error', () => {
        // The child is not over until its pipes have been drained.
        child.stdout.resume();
        void transport.close();
      });
      await spawned;
    },
    send: (message) => Promise.resolve(write(message)),
    async close() {
      await setUp.promise;
      child.kill('SIGKILL');
      await ended;
    },
  };
  // A broken pipe or a failed start ends in `close`, which fails every request that waits.
  for (const emitter of [child, child.stdin, child.stdout]) emitter.on('error', () => {});
  child.on('close', () => {
    requests.end();
    transport.onclose?.();
  });
  return { transport, ask: requests.ask, stderr: child.stderr, ended, markSetUp: setUp.resolve };
}
