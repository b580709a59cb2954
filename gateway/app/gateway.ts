import type { operations } from '../contract/catalog.ts';
import type { Connection } from '../contract/connection.ts';
import { SallyportError } from '../contract/errors.ts';
import type { compositeOperations } from '../contract/operations/approvals.ts';
import type { knowledgeOperations } from '../contract/operations/knowledge.ts';
import { createDrawer } from '../drawer/drawer.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { backupHandlers } from './backup.ts';
import { ENTRIES } from './entries.ts';
import { isWorkspace } from './home.ts';
import { openKernel, type GatewayOptions } from './open-kernel.ts';
import { takeOwnership } from './ownership.ts';
import { finishRestore } from './restore.ts';

export type { GatewayOptions };

/** The operations that need a handler here. One that has none fails the type check. */
type Handled = Exclude<
  keyof typeof operations,
  keyof typeof knowledgeOperations | keyof typeof compositeOperations
>;

function assemble(home: string, options: GatewayOptions) {
  finishRestore(home);
  const { kernel, knowledge, node, close } = openKernel(home, options);
  const drawer = createDrawer({
    kernel,
    home,
    node,
    entry: options.modelEntry ?? ENTRIES.model,
    env: options.env,
  });
  const handlers: Record<Handled, unknown> = {
    ...kernel.handlers,
    ...drawer.handlers,
    ...backupHandlers(kernel, knowledge),
  };
  kernel.install(handlers);
  kernel.onSweep(({ nowMs }) => knowledge.sweep(nowMs));
  return { kernel, close: () => Promise.resolve(drawer.close()).finally(close) };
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
    const { kernel, close } = assemble(home, options);
    const { login, submit, action, subscribe } = kernel;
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
