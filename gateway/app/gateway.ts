import { createAnalysis } from '../analysis/analysis.ts';
import { createConnectors, type Connectors } from '../connectors/connectors.ts';
import type { operations } from '../contract/catalog.ts';
import type { Connection } from '../contract/connection.ts';
import { SallyportError } from '../contract/errors.ts';
import type { compositeOperations } from '../contract/operations/approvals.ts';
import type { Connector } from '../contract/operations/connectors.ts';
import type { knowledgeOperations } from '../contract/operations/knowledge.ts';
import { createDrawer, type Drawer } from '../drawer/drawer.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { backupHandlers } from './backup.ts';
import { createDoctor } from './doctor/doctor.ts';
import { ENTRIES } from './entries.ts';
import { isWorkspace } from './home.ts';
import { openKernel, type GatewayOptions } from './open-kernel.ts';
import { takeOwnership } from './ownership.ts';
import { finishRestore } from './restore.ts';
import { withExtraction } from './with-extraction.ts';
import { readFilesOutside } from './policy-files.ts';
import { withRetrievers } from './with-retrievers.ts';
import { openScratch } from './scratch-workspace.ts';

export type { GatewayOptions };

/** The operations that need a handler here. One that has none fails the type check. */
type Handled = Exclude<
  keyof typeof operations,
  keyof typeof knowledgeOperations | keyof typeof compositeOperations
>;

function assemble(home: string, options: GatewayOptions) {
  finishRestore(home);
  const { wrapKnowledge = (plain) => plain } = options;
  const { kernel, knowledge, node, close } = openKernel(home, {
    ...options,
    wrapKnowledge: (plain) => {
      const extracting = withExtraction(plain, () => drawer.extraction);
      return wrapKnowledge(withRetrievers(extracting, () => connectors));
    },
  });
  knowledge.discardAllBut(kernel.openActionIds());
  const drawer: Drawer = createDrawer({
    kernel,
    home,
    node,
    entry: options.modelEntry ?? ENTRIES.model,
    env: options.env,
    extensionAssistants: () => connectors.assistants(),
  });
  const analysis = createAnalysis({
    kernel,
    entry: ENTRIES.analysis,
    connectors: (): Connector[] => connectors.all(),
    openScratch: () => openScratch({ node }),
    readFiles: (location) => readFilesOutside(home, location),
  });
  const connectors: Connectors = createConnectors({
    kernel,
    home,
    node,
    env: options.env ?? process.env,
    checkCatalog: analysis.reviewCatalog,
    documents: knowledge.documents,
    checkKbExists: (kb) => knowledge.labels(kb),
  });
  const doctor = createDoctor({
    kernel,
    home,
    node,
    env: options.env ?? process.env,
    modelEntry: options.modelEntry,
    defaultModel: drawer.defaultModel,
  });
  const handlers: Record<Handled, unknown> = {
    ...kernel.handlers,
    ...drawer.handlers,
    ...analysis.handlers,
    ...connectors.handlers,
    ...doctor.handlers,
    ...backupHandlers(kernel, knowledge),
  };
  kernel.install(handlers);
  kernel.onSweep(({ nowMs }) => knowledge.sweep(nowMs));
  function closeAll(): Promise<void> {
    analysis.close();
    doctor.close();
    return Promise.all([drawer.close(), connectors.close()])
      .then(() => undefined)
      .finally(close);
  }
  kernel.onNotice(knowledge.monitors.hear);

  /** Monitors, like dispatch, wait for the first sign-in. */
  const login: Connection['login'] = async (credentials, via) => {
    const signedIn = await kernel.login(credentials, via);
    knowledge.monitors.start({
      now: () => kernel.clock.now(),
      isStopped: kernel.isStopped,
      publish: kernel.publish,
    });
    return signedIn;
  };
  return { kernel, login, close: closeAll };
}

/** `openGateway`, with the kernel beside it, for tests and benchmarks of what lies behind the door. */
export function openWithKernel(
  home: string,
  options: GatewayOptions,
): Connection & { kernel: Kernel } {
  if (!isWorkspace(home)) {
    throw new SallyportError('invalid_input', `${home} is not a workspace. Make one with init.`);
  }
  const letGo = takeOwnership(home);
  try {
    const { kernel, login, close } = assemble(home, options);
    const { submit, action, subscribe } = kernel;
    let closing: Promise<void> | undefined;
    return {
      kernel,
      login,
      submit,
      action,
      subscribe,
      close: () => (closing ??= close().finally(letGo)),
    };
  } catch (error) {
    letGo();
    throw error;
  }
}

/** Makes this process the workspace's owner, or throws `workspace_locked` at once. */
export function openGateway(home: string, options: GatewayOptions = {}): Connection {
  const { kernel, ...connection } = openWithKernel(home, options);
  return connection;
}
