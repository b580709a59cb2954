import path from 'node:path';
import { catalog } from '../contract/catalog.ts';
import { systemClock } from '../kernel/clock.ts';
import type { KernelOptions } from '../kernel/core.ts';
import { createKernel } from '../kernel/kernel.ts';
import { createKnowledge, type Knowledge } from '../knowledge/knowledge.ts';
import { ENTRIES } from './entries.ts';
import { KNOWLEDGE_FOLDER, LEDGER_FILE } from './home.ts';
import { openLedgerFile } from './ledger-file.ts';
import { readLocks } from './read-locks.ts';

export interface GatewayOptions extends Partial<
  Pick<KernelOptions, 'locks' | 'clock' | 'scryptCost' | 'timing' | 'catalog' | 'listen'>
> {
  env?: Record<string, string | undefined>;
  /** Plain Node, for the child processes. Electron's own binary will not do. */
  node?: string;
  /** Lets a test or a benchmark run another program as the model process. */
  modelEntry?: string;
  /** Lets a test put faults between the gate and the knowledgebases. */
  wrapKnowledge?: (knowledge: Knowledge) => Knowledge;
}

/** The kernel over a workspace's files. The caller must own the workspace. */
export function openKernel(home: string, options: GatewayOptions, ledgerFile = LEDGER_FILE) {
  const { node = process.execPath, wrapKnowledge = (knowledge) => knowledge, ...rest } = options;
  const { env = process.env, locks = readLocks(env), clock = systemClock } = rest;
  const db = openLedgerFile(path.join(home, ledgerFile));
  try {
    const directory = path.join(home, KNOWLEDGE_FOLDER);
    const knowledge = wrapKnowledge(createKnowledge({ directory, node, entry: ENTRIES.knowledge }));
    const kernel = createKernel({
      ...rest,
      catalog: rest.catalog ?? catalog,
      locks,
      clock,
      db,
      home,
      knowledge,
    });
    async function close(): Promise<void> {
      await kernel.close();
      await knowledge.close();
      db.close();
    }
    return { kernel, knowledge, node, close };
  } catch (error) {
    db.close();
    throw error;
  }
}
