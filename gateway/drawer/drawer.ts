import type { Handlers } from '../contract/handlers.ts';
import type { drawerOperations } from '../contract/operations/drawer.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { createAssistants } from './assistants.ts';
import { createConversations } from './conversations.ts';
import { createExtraction, type Extraction } from './extraction.ts';
import { modelHandlers } from './model-handlers.ts';
import { createModelHost } from './model-host.ts';
import { createLauncher } from './model-process.ts';
import { createRegistry } from './registry.ts';
import type { Launch } from './sandbox.ts';
import { cacheFolder } from './starter-model-path.ts';
import { createTranscripts } from './transcripts.ts';
import { createUsage } from './usage.ts';

export interface Drawer {
  handlers: Handlers<typeof drawerOperations>;
  extraction: Extraction;
  /** Call it before the kernel closes. */
  close(): Promise<void>;
}

type Options = Omit<Launch, 'env'> & { kernel: Kernel; env?: Launch['env'] };

/** Hosts the model process: the registry, conversations, turns and budgets. */
export function createDrawer({ kernel, env = process.env, ...launch }: Options): Drawer {
  const launcher = createLauncher({ ...launch, env });
  const registry = createRegistry(kernel);
  const usage = createUsage(kernel);
  const assistants = createAssistants(kernel);
  const host = createModelHost(registry, launcher, cacheFolder(env));
  const parts = { kernel, registry, usage, host };
  const extraction = createExtraction(parts);
  const conversations = createConversations({
    ...parts,
    transcripts: createTranscripts(kernel),
    published: assistants.published,
  });
  const sessionsOf = (model: string) =>
    [conversations, extraction].flatMap((owner) => owner.sessionsOf(model));
  return {
    handlers: {
      ...modelHandlers({ kernel, registry, launcher, sessionsOf }),
      ...usage.handlers,
      ...assistants.handlers,
      ...conversations.handlers,
    },
    extraction,
    close() {
      extraction.close();
      return conversations.close();
    },
  };
}
