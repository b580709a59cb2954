import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import packageJson from '../../package.json' with { type: 'json' };
import { SallyportError } from '../contract/errors.ts';
import { CONNECTOR_LIMITS } from '../contract/limits.ts';
import type { Sandbox } from './sandbox.ts';

type Command = Awaited<ReturnType<Sandbox['commandFor']>>;

/** Until bubblewrap has tied the sandbox's life to its own, killing it would leave that behind. */
const SET_UP_MS = 500;

/** The SDK asks a server to end and gives it seconds. A revoked one gets none. */
class KillingTransport extends StdioClientTransport {
  readonly ended = Promise.withResolvers<void>();
  readonly setUp = Promise.withResolvers<void>();

  override async close(): Promise<void> {
    await this.setUp.promise;
    try {
      if (this.pid !== null) process.kill(this.pid, 'SIGKILL');
    } catch {
      // It has just ended by itself.
    }
    await this.ended.promise;
  }
}

export type ServerProcess = ReturnType<typeof startServer>;

/** The client declares no capability, so a server cannot ask it for a model, a person or roots. */
export function startServer(command: Command, onListChanged: () => void) {
  const maxBufferSize = CONNECTOR_LIMITS.messageBytes;
  const transport = new KillingTransport({ ...command, stderr: 'pipe', maxBufferSize });
  const { name, version } = packageJson;
  const client = new Client({ name, version }, { versionNegotiation: { mode: 'legacy' } });
  let isStarting = true;
  let lastWords = '';
  // It is always drained. Once calls are made it may hold their data, so none of that is kept.
  transport.stderr?.on('data', (chunk: Buffer) => {
    if (!isStarting) return;
    lastWords = (lastWords + chunk.toString()).slice(-CONNECTOR_LIMITS.lastWordsChars);
  });
  transport.onclose = transport.ended.resolve;
  client.setNotificationHandler('notifications/tools/list_changed', onListChanged);
  void sleep(SET_UP_MS).then(transport.setUp.resolve);

  async function connect(): Promise<Client> {
    try {
      await client.connect(transport, { timeout: CONNECTOR_LIMITS.startMs });
      transport.setUp.resolve();
      isStarting = false;
      return client;
    } catch {
      await transport.close();
      const message = 'The connector did not start. An admin can see why with connector.inspect.';
      throw new SallyportError('connector_unavailable', message, { cause: lastWords.trim() });
    }
  }

  return {
    client: connect(),
    ended: transport.ended.promise,
    /** Settles once everything in its sandbox has let go of its pipes. */
    kill: () => transport.close(),
  };
}
