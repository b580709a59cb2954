import { Client } from '@modelcontextprotocol/client';
import packageJson from '../../package.json' with { type: 'json' };
import { SallyportError } from '../contract/errors.ts';
import { CONNECTOR_LIMITS } from '../contract/limits.ts';
import { spawnTransport, type Command } from './pipe-transport.ts';
import type { Ask } from './requests.ts';

export type ServerProcess = ReturnType<typeof startServer>;

/** The client declares no capability, so a server cannot ask it for a model, a person or roots. */
export function startServer(command: Command, onListChanged: () => void) {
  const { transport, ask, stderr, ended, markSetUp } = spawnTransport(command);
  const { name, version } = packageJson;
  const client = new Client({ name, version }, { versionNegotiation: { mode: 'legacy' } });
  let isStarting = true;
  let lastWords = '';
  // It is always drained. Once calls are made it may hold their data, so none of that is kept.
  stderr.on('data', (chunk: Buffer) => {
    if (!isStarting) return;
    lastWords = (lastWords + chunk.toString()).slice(-CONNECTOR_LIMITS.lastWordsChars);
  });
  client.setNotificationHandler('notifications/tools/list_changed', onListChanged);

  async function connect(): Promise<Ask> {
    try {
      await client.connect(transport, { timeout: CONNECTOR_LIMITS.startMs });
      markSetUp();
      isStarting = false;
      return ask;
    } catch {
      await transport.close();
      const message = 'The connector did not start. An admin can see why with connector.inspect.';
      throw new SallyportError('connector_unavailable', message, { cause: lastWords.trim() });
    }
  }

  return {
    connected: connect(),
    ended,
    /** Settles once everything in its sandbox has let go of its pipes. */
    kill: () => transport.close(),
  };
}
