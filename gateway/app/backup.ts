import { mkdir, readdir, rm } from 'node:fs/promises';
import path from 'node:path';
import { SallyportError, toErrorBody } from '../contract/errors.ts';
import type { Handlers } from '../contract/handlers.ts';
import type { backupOperations } from '../contract/operations/workspace.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { Knowledge } from '../knowledge/knowledge.ts';
import { writeBackupIndex } from './backup-index.ts';
import { KNOWLEDGE_FOLDER, LEDGER_FILE } from './home.ts';

export function backupHandlers(
  kernel: Kernel,
  knowledge: Knowledge,
): Handlers<typeof backupOperations> {
  const { ledger, log } = kernel;

  /** While writes pause, the knowledgebases match the ledger at every position that it reaches. */
  async function copyInto(folder: string): Promise<number> {
    await mkdir(path.join(folder, KNOWLEDGE_FOLDER), { mode: 0o700 });
    await knowledge.backup(path.join(folder, KNOWLEDGE_FOLDER));
    await ledger.db.backup(path.join(folder, LEDGER_FILE));
    return log.head().size;
  }

  return {
    async 'workspace.backup'({ path: folder }, { actor, actionId }) {
      const failed = (cause: unknown) => {
        const message = `The backup could not be written: ${toErrorBody(cause).message}`;
        return new SallyportError('invalid_input', message, { cause });
      };
      await mkdir(folder, { recursive: true, mode: 0o700 }).catch((cause) =>
        Promise.reject(failed(cause)),
      );
      const events = await kernel.whileWritesPause(async () => {
        if ((await readdir(folder)).length > 0) {
          throw new SallyportError('conflict', `${folder} is not empty. Name a new folder.`);
        }
        return copyInto(folder).catch(async (cause: unknown) => {
          const partial = [KNOWLEDGE_FOLDER, LEDGER_FILE].map((name) => path.join(folder, name));
          await Promise.all(partial.map((file) => rm(file, { recursive: true, force: true })));
          throw failed(cause);
        });
      });
      await writeBackupIndex(folder);
      await ledger.commit(() =>
        log.append({ event: { type: 'backup.made' }, actor, action: actionId }),
      );
      return { path: folder, events };
    },
  };
}
