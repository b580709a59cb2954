import { setTimeout as sleep } from 'node:timers/promises';
import type { GatewayOptions } from '../app/gateway.ts';
import type { Connection } from '../contract/connection.ts';
import { SallyportError } from '../contract/errors.ts';
import { TRANSPORT_LIMITS } from '../contract/limits.ts';
import { attach, type WorkspaceConnection } from './attach/client.ts';
import { serveAttachSocket } from './attach/server.ts';

export type { WorkspaceConnection };

type ConnectOptions = GatewayOptions & {
  /** Let other processes attach. Only for an owner that stays, since they lose it when it ends. */
  share: boolean;
  /** As the owner, serve HTTP whenever an admin has the listener switched on. */
  hostsListener?: boolean;
  lockWaitMs?: number;
};

/** Attaches to the workspace's owner, or else becomes its owner. */
export async function connect(home: string, options: ConnectOptions): Promise<WorkspaceConnection> {
  const deadline = performance.now() + (options.lockWaitMs ?? TRANSPORT_LIMITS.lockWaitMs);
  for (;;) {
    try {
      return (await attach(home)) ?? (await own(home, options));
    } catch (error) {
      const locked = error instanceof SallyportError && error.code === 'workspace_locked';
      if (!locked || performance.now() > deadline) throw error;
    }
    await sleep(TRANSPORT_LIMITS.pollMs);
  }
}

async function own(home: string, options: ConnectOptions): Promise<WorkspaceConnection> {
  // Loaded late, so that a command that attaches never pays for it.
  const app = await import('../app/gateway.ts');
  const listen = async (port: number) => (await import('./http/listener.ts')).listen(gateway, port);
  const hosted = options.hostsListener ? { listen } : {};
  const gateway: Connection = app.openGateway(home, { ...options, ...hosted });
  let stopSharing: (() => void) | undefined;
  try {
    if (options.share) stopSharing = await serveAttachSocket(home, gateway);
  } catch (error) {
    await gateway.close();
    throw error;
  }
  return {
    ...gateway,
    attached: false,
    lost: new Promise(() => {}),
    close() {
      // Only once, and before the lock goes: after that, the socket may be the next owner's.
      stopSharing?.();
      stopSharing = undefined;
      return gateway.close();
    },
  };
}
