import { SallyportError } from '../../contract/errors.ts';
import type { Span } from '../../contract/knowledge/documents.ts';
import type { View } from '../../contract/labels.ts';
import { RETRIEVER_LIMITS } from '../../contract/limits.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { Installed, Retriever } from '../extensions/installed.ts';
import type { Sandbox } from '../sandbox.ts';
import { runRetriever, type RetrieverProcess } from './retriever-process.ts';

export type RetrieverPool = ReturnType<typeof createRetrieverPool>;

/**
 * An order of references can spell anything that a retriever knows. So callers share a process
 * only if they may read the same sources, and it has no folder in which to leave word for another.
 */
export function createRetrieverPool(kernel: Kernel, installed: Installed, sandbox: Sandbox) {
  /** The least recently used comes first. */
  const running = new Map<string, { name: string; process: RetrieverProcess }>();
  const ending = new Set<Promise<void>>();
  let isClosed = false;

  async function start({ name, command }: Retriever) {
    const bundle = await installed.unpack(name);
    try {
      const launch = { command, readable: [], writable: [] };
      const confined = await sandbox.commandFor(launch, bundle.folder);
      const { startServer } = await import('../server-process.ts');
      const server = startServer(confined, () => undefined);
      server.connected.catch(() => undefined);
      void server.ended.then(bundle.discard);
      return server;
    } catch (error) {
      await bundle.discard();
      throw error;
    }
  }

  function end(key: string): void {
    const killing = running.get(key)?.process.kill();
    running.delete(key);
    if (!killing) return;
    ending.add(killing);
    void killing.then(() => ending.delete(killing));
  }

  /** One extension's, or all. */
  async function kill(extension?: string): Promise<void> {
    for (const [key, { name }] of running) if (name === (extension ?? name)) end(key);
    await Promise.all(ending);
  }

  return {
    processFor(retriever: Retriever, kb: string, view: View, documents: Span[]): RetrieverProcess {
      const { name, timeoutSeconds } = retriever;
      const isInstalled = installed.retrievers(kb).some((one) => one.name === name);
      if (isClosed || kernel.isStopped() || !isInstalled) {
        throw new SallyportError('connector_unavailable', 'It has been stopped.');
      }
      const key = JSON.stringify([name, kb, view.agent, view.forbiddenSources]);
      running.get(key)?.process.checkHasRested();
      if (!running.get(key)?.process.canServe(documents)) end(key);
      const process =
        running.get(key)?.process ?? runRetriever(start(retriever), timeoutSeconds, kernel.clock);
      running.delete(key);
      running.set(key, { name, process });
      [...running.keys()].slice(0, -RETRIEVER_LIMITS.processes).forEach(end);
      return process;
    },
    kill,
    close(): Promise<void> {
      isClosed = true;
      return kill();
    },
  };
}
