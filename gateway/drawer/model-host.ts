import { DRAWER_LIMITS } from '../contract/limits.ts';
import type { Launcher, ModelProcess } from './model-process.ts';
import { prefixFolderFor } from './prefix-cache.ts';
import type { Registry, StoredModel } from './registry.ts';

export interface Loaded {
  process: ModelProcess;
  model: StoredModel;
  /** The session whose conversation it holds. */
  session?: string;
}

export type ModelHost = ReturnType<typeof createModelHost>;

/** Keeps one model in memory, and lends it to one turn at a time: two would starve each other. */
export function createModelHost(registry: Registry, launcher: Launcher, cache: string) {
  let loaded: Loaded | undefined;
  let queue: Promise<unknown> = Promise.resolve();
  let idle: NodeJS.Timeout | undefined;

  async function unload(): Promise<void> {
    const ending = loaded?.process.end();
    loaded = undefined;
    await ending;
  }

  function inOrder<T>(work: () => Promise<T>): Promise<T> {
    const done = queue.then(() => {
      clearTimeout(idle);
      return work();
    });
    queue = done
      .catch(() => undefined)
      .then(() => {
        if (loaded) idle = setTimeout(() => void inOrder(unload), DRAWER_LIMITS.idleMs).unref();
      });
    return done;
  }

  return {
    inOrder,
    unload: () => inOrder(unload),
    /** Inside `inOrder`. */
    async load(model: StoredModel): Promise<Loaded> {
      const file = await registry.verify(model);
      const { sha256, contextTokens } = model;
      const isLoaded =
        loaded?.model.sha256 === sha256 && loaded.model.contextTokens === contextTokens;
      if (isLoaded && loaded?.process.isAlive()) return loaded;
      await unload();
      const prefixFolder = await prefixFolderFor(cache, sha256);
      loaded = {
        process: await launcher.start('serve', file, { contextTokens, prefixFolder }),
        model,
      };
      return loaded;
    },
  };
}
