import { totalmem } from 'node:os';
import { SallyportError } from '../contract/errors.ts';
import type { Handlers } from '../contract/handlers.ts';
import type { ModelFacts } from '../contract/model-pipe.ts';
import type { modelOperations } from '../contract/operations/drawer.ts';
import { gigabytes, runsOn } from '../formats/describe-model.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { findModelFile, type ModelFile } from './model-file.ts';
import type { Launcher } from './model-process.ts';
import { checkAllowed, type Registry, type StoredModel } from './registry.ts';

interface Parts {
  kernel: Kernel;
  registry: Registry;
  launcher: Launcher;
  sessionsOf: (model: string) => string[];
}

/** A container or a service's limit may leave far less than the machine has. */
const machineBytes = () => Math.min(totalmem(), process.constrainedMemory() || Infinity);

export function modelHandlers(parts: Parts): Handlers<typeof modelOperations> {
  const { kernel, registry, launcher } = parts;
  const inspected = new Map<string, ModelFacts>();
  const defaultName = () => registry.all().find((model) => model.default)?.name ?? null;

  /** A stranger's file is parsed in the model process, never in this one. */
  async function inspect(file: ModelFile, contextTokens: number): Promise<ModelFacts> {
    const key = `${file.stamp}${contextTokens}`;
    const known = inspected.get(key);
    if (known) return known;
    const child = await launcher.start('inspect', file, { contextTokens });
    try {
      const message = await child.receive();
      if (message.type !== 'facts') throw new Error('The model process did not describe it.');
      inspected.set(key, message.facts);
      return message.facts;
    } catch (error) {
      throw new SallyportError(
        'unreadable_file',
        `${file.parts[0]} cannot be used. ${(error as Error).message}`,
      );
    } finally {
      await child.end();
    }
  }

  return {
    'model.add': {
      async prepare({ path, creditMultiplier, contextTokens }): Promise<StoredModel> {
        const file = await findModelFile(path);
        const {
          name,
          sizeBytes,
          stamp,
          parts: [first],
        } = file;
        checkAllowed(name, first);
        const [sha256, { title, ...facts }] = await Promise.all([
          registry.hashOf(file),
          inspect(file, contextTokens),
        ]);
        checkAllowed(title, first);
        return { name, path: first, sha256, sizeBytes, stamp, creditMultiplier, ...facts };
      },
      state: defaultName,
      preview(_, model: StoredModel) {
        registry.checkListed(model);
        if (registry.all().some(({ name }) => name === model.name)) {
          throw new SallyportError(
            'conflict',
            `The registry already has "${model.name}". Revoke it first to add it again.`,
          );
        }
        const facts = {
          Model: model.name,
          File: model.path,
          'SHA-256': model.sha256,
          Architecture: model.architecture,
          Licence: model.licence ?? 'not stated in the file',
          Context: `${model.contextTokens} tokens`,
          Memory: `about ${gigabytes(model.memoryBytes)} of this machine's ${gigabytes(machineBytes())}`,
          'Runs on': runsOn(model),
          'Credit multiplier': String(model.creditMultiplier),
        };
        const tooLarge = `It needs about ${gigabytes(model.memoryBytes)} of memory, and this machine has ${gigabytes(machineBytes())}. Choose a smaller file, or a shorter context.`;
        return {
          description: `Add the model "${model.name}"${defaultName() ? '' : ', as the default'}.`,
          diff: Object.entries(facts).map(([subject, after]) => ({ subject, before: null, after })),
          warnings: model.memoryBytes > machineBytes() ? [tooLarge] : [],
        };
      },
      apply(_, caller, model: StoredModel) {
        registry.add(model, caller);
        return { model: model.name };
      },
    },

    'model.list': async () => ({
      sandboxed: await launcher.isSandboxed(),
      models: registry.all().map(({ stamp, ...model }) => model),
    }),

    'model.set_default': {
      state: defaultName,
      preview: ({ model }) => ({
        description: `Make "${model}" the default model.`,
        diff: [
          { subject: 'Default model', before: defaultName(), after: model },
          { subject: 'SHA-256', before: null, after: registry.named(model).sha256 },
        ],
      }),
      apply({ model }, caller) {
        registry.setDefault(model, caller);
        return { model };
      },
      restore: (_, before: string | null, caller) => registry.setDefault(before, caller),
    },

    async 'model.revoke'({ model }, caller) {
      await Promise.all([
        kernel.ledger.insist(() => registry.revoke(model, caller)),
        ...parts.sessionsOf(model).map((id) => kernel.sessions.close(id, 'revoked', caller.actor)),
      ]);
      return {};
    },
  };
}
