import { SallyportError } from '../contract/errors.ts';
import type { Caller, Handlers } from '../contract/handlers.ts';
import type { Documents } from '../contract/knowledge/documents.ts';
import type { connectorOperations, Launch } from '../contract/operations/connectors.ts';
import { mayRead } from '../formats/card-readers.ts';
import { closedSchema } from '../formats/closed-schema.ts';
import { holdsAny } from '../formats/role-rules.ts';
import { toolOperationName } from '../formats/tool-operations.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { createConnectorActuator } from './connector-actuator.ts';
import { describeLaunch } from './describe-launch.ts';
import { extensionHandlers } from './extensions/extension-handlers.ts';
import { createInstalled } from './extensions/installed.ts';
import { by, createRegistry, toolNamed } from './registry.ts';
import { createRetrieval } from './retrievers/retrieval.ts';
import { createRetrieverPool } from './retrievers/retriever-pool.ts';
import { reviewHandler, type CheckCatalog } from './review-handler.ts';
import { createSandbox, type Host } from './sandbox.ts';
import { createServers } from './servers.ts';
import { createServiceCaller } from './services/service-caller.ts';
import { serviceHandler } from './services/service-handler.ts';

interface Parts extends Host {
  kernel: Kernel;
  checkCatalog: CheckCatalog;
  documents: Documents;
  checkKbExists: (kb: string) => Promise<unknown>;
}

export type Connectors = ReturnType<typeof createConnectors>;

export function createConnectors({
  kernel,
  checkCatalog,
  documents,
  checkKbExists,
  ...host
}: Parts) {
  const registry = createRegistry(kernel);
  const sandbox = createSandbox(host, () =>
    registry.all().flatMap(({ launch }) => ('writable' in launch ? launch.writable : [])),
  );
  const installed = createInstalled(kernel, host.home);
  const servers = createServers(kernel, registry, sandbox, installed);
  const services = createServiceCaller(kernel);
  const pool = createRetrieverPool(kernel, installed, sandbox);

  function granted({ command, readable, writable, timeoutSeconds }: Launch): Launch {
    const real = (files: string[]) => files.map(sandbox.grantable);
    const grants = { readable: real(readable), writable: real(writable) };
    sandbox.checkGrants(grants);
    return { command, ...grants, timeoutSeconds };
  }

  function isOffered(operation: string, { user, session }: Caller): boolean {
    const { outside, roles = [], scope } = kernel.catalog.get().get(operation) ?? {};
    const scopes = session === undefined ? undefined : kernel.sessions.get(session)?.scopes;
    if (!outside || outside.suspended || scopes?.every((held) => held !== scope)) return false;
    return holdsAny(user.roles, roles) && mayRead(outside, user.groups);
  }

  const handlers: Handlers<typeof connectorOperations> = {
    'connector.list': async () => ({
      sandboxed: await sandbox.isAvailable(),
      connectors: registry.all(),
    }),

    'connector.add': {
      state: ({ connector }) => registry.find(connector)?.id ?? null,
      preview({ connector, ...given }) {
        registry.checkIsFree(connector);
        const description = `Add the connector ${connector}. It runs in a sandbox, with no network.`;
        return { description, ...describeLaunch(granted(given)) };
      },
      apply({ connector, ...given }, caller) {
        registry.add(connector, granted(given), by(caller));
        return {};
      },
    },

    'connector.add_service': serviceHandler(kernel, registry, checkCatalog),

    async 'connector.inspect'({ connector }) {
      try {
        const { tools, problems } = await servers.open(registry.required(connector));
        return { tools, problems };
      } catch (error) {
        // An error is stored, where others can read it. An act's result is not.
        if (!(error instanceof SallyportError) || typeof error.cause !== 'string') throw error;
        return { tools: [], problems: [`It did not start. ${error.cause}`.trim()] };
      }
    },

    'connector.review': reviewHandler(registry, servers, checkCatalog),

    async 'connector.withdraw'({ connector, tool }, caller) {
      const found = registry.required(connector);
      const reviewed = toolNamed(found, tool);
      if (!reviewed) throw new SallyportError('not_found', `${tool} is not in the catalog.`);
      await registry.withdraw(found, reviewed, by(caller));
      return {};
    },

    async 'connector.remove'({ connector }, caller) {
      const found = registry.required(connector);
      services.abort(found);
      await Promise.all([registry.removeNow(found, by(caller)), servers.kill(found)]);
      return {};
    },

    'connector.tools'({ offset }, caller) {
      const offered = registry.all().flatMap(({ name, tools }) =>
        tools.flatMap(({ definition, terms: { tier } }) => {
          const operation = toolOperationName(name, definition.name);
          if (!isOffered(operation, caller)) return [];
          const input = closedSchema(definition.inputSchema);
          return { operation, summary: definition.description, tier, input };
        }),
      );
      return { total: offered.length, tools: offered.slice(offset) };
    },
  };

  kernel.catalog.connect({
    ...createConnectorActuator(kernel, registry, servers, services),
    connectors: registry.all,
    addedRules: installed.rules,
  });
  kernel.onNotice((notice) => {
    if (notice.type !== 'stop' || !notice.stopped) return;
    services.abort();
    void servers.killAll();
    void pool.kill();
  });
  // What a retriever was given may hold what a purge erases.
  kernel.onErase(() => void pool.kill());
  async function close(): Promise<void> {
    services.abort();
    await Promise.all([servers.close(), pool.close()]);
  }
  const parts = { kernel, installed, registry, sandbox, checkKbExists };
  return {
    handlers: { ...handlers, ...extensionHandlers(parts, servers, pool) },
    all: registry.all,
    assistants: installed.assistants,
    joinRetrievers: createRetrieval({ kernel, installed, pool, store: documents }),
    close,
  };
}
