import type { Connection } from '../../contract/connection.ts';
import { SallyportError } from '../../contract/errors.ts';
import { attach } from './client.ts';

/**
 * A connection that outlives the workspace's owner: the first call after a restart attaches to the
 * next one. A call that was under way fails and is never sent again, since it may have landed.
 */
export function attachWhenNeeded(home: string): Pick<Connection, 'submit' | 'action' | 'close'> {
  let attached: Promise<Connection> | undefined;

  async function open(): Promise<Connection> {
    const connection = await attach(home);
    if (!connection) {
      attached = undefined;
      const message = `Sallyport is not running on ${home}. Open its window, or run sallyport serve.`;
      throw new SallyportError('ledger_unavailable', message);
    }
    void connection.lost.then(() => (attached = undefined));
    return connection;
  }
  const owner = () => (attached ??= open());

  return {
    submit: async (...call) => (await owner()).submit(...call),
    action: async (...call) => (await owner()).action(...call),
    close: async () => (await attached?.catch(() => undefined))?.close(),
  };
}
