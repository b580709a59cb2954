import type { Handlers } from '../contract/handlers.ts';
import type { Assistant, drawerOperations } from '../contract/operations/drawer.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { createAssistants } from './assistants.ts';
import { createConversations } from './conversations.ts';
import { createExtraction, type Extraction } from './extraction.ts';
import { createFullPrompts } from './full-prompts.ts';
import { modelHandlers } from './model-handlers.ts';
import { createModelHost } from './model-host.ts';
import { createLauncher } from './model-process.ts';
import { createRegistry, type StoredModel } from './registry.ts';
import { watchJobs } from './running-jobs.ts';
import type { Launch } from './sandbox.ts';
import { cacheFolder } from './starter-model-path.ts';
import { createTranscripts } from './transcripts.ts';
import { createUsage } from './usage.ts';

export interface Drawer {
  handlers: Handlers<typeof drawerOperations>;
  extraction: Extraction;
  /** Call it before the kernel closes. */
  /** Throws if it can no longer be used. */
  defaultModel: () => Promise<StoredModel | undefined>;
  close(): Promise<void>;
}

type Options = Omit<Launch, 'env'> & {
  kernel: Kernel;
  env?: Launch['env'];
  extensionAssistants: () => Assistant[];
};

/** Hosts the model process: the registry, conversations, turns and budgets. */
export function createDrawer(options: Options): Drawer {
  const { kernel, env = process.env, extensionAssistants, ...launch } = options;
  const launcher = createLauncher({ ...launch, env });
  const registry = createRegistry(kernel);
  const usage = createUsage(kernel);
  const assistants = createAssistants(kernel, extensionAssistants);
  const prompts = createFullPrompts(kernel);
  const host = createModelHost(registry, launcher, cacheFolder(env));
  const parts = { kernel, registry, usage, host };
  const extraction = createExtraction(parts);
  const conversations = createConversations({
    ...parts,
    transcripts: createTranscripts(kernel),
    offered: assistants.offered,
    jobsOf: watchJobs(kernel),
    keepsPrompts: prompts.areKept,
  });
  const sessionsOf = (model: string) =>
    [conversations, extraction].flatMap((owner) => owner.sessionsOf(model));
  return {
    handlers: {
      ...modelHandlers({ kernel, registry, launcher, sessionsOf }),
      ...usage.handlers,
      ...prompts.handlers,
      ...assistants.handlers,
      ...conversations.handlers,
    },
    extraction,
    async defaultModel() {
      const model = registry.all().find((each) => each.default);
      if (model) await registry.verify(model);
      return model;
    },
    close() {
      extraction.close();
      return conversations.close();
    },
  };
}
