import { toErrorBody } from '../../contract/errors.ts';
import type { Caller, Handlers } from '../../contract/handlers.ts';
import type { listenerOperations } from '../../contract/operations/listener.ts';
import type { Listener } from '../../contract/connection.ts';
import type { Core } from '../core.ts';

const NOT_HOSTED =
  'It listens only while the window owns the workspace. Open that with no command running.';

const described = (port: number | null) => (port === null ? 'off' : `on, at port ${port}`);

/** Keeps the desktop app's listener as the setting says. With no `listen`, there is none here. */
export function createListenerSwitch(core: Core, listen?: (port: number) => Promise<Listener>) {
  const { settings, ledger } = core;
  let held: { port: number; listener?: Listener; problem?: string } | undefined;
  let following = Promise.resolve();

  const wantedPort = () => (core.locks.listener ? null : settings.get().listenerPort);

  async function catchUp(): Promise<void> {
    const port = core.isClosing() ? null : wantedPort();
    if (held?.listener && held.port === port) return;
    await held?.listener?.close();
    held = undefined;
    if (port === null) return;
    try {
      held = listen ? { port, listener: await listen(port) } : { port, problem: NOT_HOSTED };
    } catch (error) {
      held = { port, problem: toErrorBody(error).message };
    }
  }

  /** Settles once what listens is as the setting says. A port that was taken is tried again. */
  const follow = () => (following = following.then(catchUp));

  function record(port: number | null, { actor, actionId }: Caller): void {
    const event = { type: 'listener.set', ...(port !== null && { port }) } as const;
    core.log.append({ event, actor, action: actionId });
  }

  const handlers: Handlers<typeof listenerOperations> = {
    async 'listener.status'() {
      await follow();
      return held ? { port: held.port, url: held.listener?.url, problem: held.problem } : {};
    },

    'listener.enable': {
      state: wantedPort,
      preview: ({ port }) => ({
        description:
          `Serve the HTTP API and MCP at 127.0.0.1:${port} while the window is open. Any program ` +
          'on this machine can then connect, and needs a key or a passphrase to do anything.',
        diff: [
          { subject: 'HTTP listener', before: described(wantedPort()), after: described(port) },
        ],
      }),
      apply({ port }, caller) {
        settings.set('listenerPort', port);
        record(port, caller);
        ledger.afterCommit(() => void follow());
        return {};
      },
    },

    async 'listener.disable'(_, caller) {
      const recorded = settings.insist('listenerPort', null, () => record(null, caller));
      await Promise.all([recorded, follow()]);
      return {};
    },
  };
  return { handlers, follow };
}
