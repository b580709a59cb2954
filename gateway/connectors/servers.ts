import { setTimeout as sleep } from 'node:timers/promises';
import { SallyportError } from '../contract/errors.ts';
import { CONNECTOR_LIMITS } from '../contract/limits.ts';
import { checkUnlocked } from '../contract/locks.ts';
import { SYSTEM_ACTOR } from '../contract/names.ts';
import type { Connector } from '../contract/operations/connectors.ts';
import { toolOperationName } from '../formats/tool-operations.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { STOPPED_MESSAGE } from '../kernel/policy/decide.ts';
import type { Installed } from './extensions/installed.ts';
import { toolLister, type Listing } from './list-tools.ts';
import { pinOf, toolNamed, withTool, type Registry } from './registry.ts';
import type { Sandbox } from './sandbox.ts';
import type { ServerProcess } from './server-process.ts';
import { shareRuns } from './share-runs.ts';
import { definitionDiff } from './tool-diff.ts';

type Running = ServerProcess & { list: () => Promise<Listing> };

export type Servers = ReturnType<typeof createServers>;

/** One process for each connector, started when it is first needed and again after it ends. */
export function createServers(
  kernel: Kernel,
  registry: Registry,
  sandbox: Sandbox,
  installed: Installed,
) {
  const current = new Map<number, Running>();
  const alive = new Set<ServerProcess>();
  const starting = new Map<number, Promise<Running>>();
  let isClosed = false;

  function checkMayRun({ id, name }: Connector): void {
    checkUnlocked(kernel.locks, 'extensions');
    if (kernel.isStopped()) throw new SallyportError('stopped', STOPPED_MESSAGE);
    if (isClosed) throw new SallyportError('connector_unavailable', 'Sallyport is closing.');
    if (registry.find(name)?.id === id) return;
    throw new SallyportError('not_found', `The connector "${name}" has been removed.`);
  }

  async function serverOf(connector: Connector): Promise<Running> {
    checkMayRun(connector);
    const { id } = connector;
    const known = current.get(id) ?? starting.get(id);
    if (known) return known;
    const launching = launch(connector).finally(() => starting.delete(id));
    starting.set(id, launching);
    return launching;
  }

  async function launch(connector: Connector): Promise<Running> {
    if ('port' in connector.launch) {
      const message = `"${connector.name}" is an HTTP service. To change its routes, add it anew.`;
      throw new SallyportError('invalid_input', message);
    }
    const bundle = connector.launch.bundled && (await installed.unpack(connector.name));
    try {
      const command = await sandbox.commandFor(connector.launch, bundle?.folder);
      // The MCP client is slow to load, and most workspaces never need it.
      const { startServer } = await import('./server-process.ts');
      checkMayRun(connector);
      const server = start(connector, (onListChanged) => startServer(command, onListChanged));
      void server.ended.then(bundle?.discard);
      return server;
    } catch (error) {
      await bundle?.discard();
      throw error;
    }
  }

  function start(connector: Connector, run: (onListChanged: () => void) => ServerProcess) {
    let isStale = false;
    let isLooking = false;
    /** However many notices come, one look is under way at a time. */
    async function lookAgain(): Promise<void> {
      isStale = true;
      if (isLooking) return;
      isLooking = true;
      while (isStale && current.get(connector.id) === server) {
        await sleep(CONNECTOR_LIMITS.gatherMs);
        isStale = false;
        // The list is read before each call too, and that reports a failure.
        await server.list().catch(() => undefined);
      }
      isLooking = false;
    }
    const started = run(() => void lookAgain());
    const listTools = toolLister(connector.launch.timeoutSeconds * 1000);
    const forget = () => current.get(connector.id) === server && current.delete(connector.id);
    const server: Running = {
      ...started,
      list: shareRuns(() => listOf(connector, server, listTools)),
      kill() {
        forget();
        return started.kill();
      },
    };
    current.set(connector.id, server);
    alive.add(server);
    void server.ended.then(forget).then(() => alive.delete(server));
    return server;
  }

  function suspendChanged(connector: Connector, { tools }: Listing) {
    return connector.tools.flatMap((reviewed) => {
      const { name } = reviewed.definition;
      const pin = pinOf(reviewed.definition);
      const found = tools.find(({ definition }) => definition.name === name);
      if (reviewed.suspended || found?.pin === pin) return [];
      const suspended = definitionDiff(reviewed.definition, found?.definition);
      const suspend = (now: Connector) => {
        const tool = toolNamed(now, name);
        return tool ? withTool(now, name, { ...tool, suspended }) : now;
      };
      return registry.insist(connector.id, suspend, {
        event: { type: 'tool.suspended', pin },
        actor: SYSTEM_ACTOR,
        names: { operation: toolOperationName(connector.name, name) },
      });
    });
  }

  /** Reads the server's list, and suspends each reviewed tool that is not in it as it was pinned. */
  async function listOf(
    connector: Connector,
    server: ServerProcess,
    listTools: ReturnType<typeof toolLister>,
  ): Promise<Listing> {
    const ask = await server.connected;
    let listing;
    try {
      listing = await listTools(ask);
    } catch {
      await server.kill();
      const message = `The connector "${connector.name}" did not list its tools.`;
      throw new SallyportError('connector_unavailable', message);
    }
    checkMayRun(connector);
    await Promise.all(suspendChanged(registry.required(connector.name), listing));
    return listing;
  }

  const killAll = async () => void (await Promise.all([...alive].map((server) => server.kill())));

  return {
    async open(connector: Connector) {
      const server = await serverOf(connector);
      const listing = await server.list();
      return { ...listing, ask: await server.connected, kill: server.kill };
    },
    checkMayRun,
    kill: async ({ id }: Connector) => current.get(id)?.kill(),
    killAll,
    close(): Promise<void> {
      isClosed = true;
      return killAll();
    },
  };
}
