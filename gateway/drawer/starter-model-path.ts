import { homedir } from 'node:os';
import path from 'node:path';

/** Holds what can be made again: the starter model, and the Electron runtime of a checkout. */
export function cacheFolder(env: NodeJS.ProcessEnv): string {
  const userCache = env.XDG_CACHE_HOME || path.join(homedir(), '.cache');
  return path.resolve(env.SALLYPORT_CACHE || path.join(userCache, 'sallyport'));
}

/** Where set-up puts the starter model. The file may not be there. */
export function starterModelPath(env: NodeJS.ProcessEnv): string {
  return path.join(cacheFolder(env), 'models', 'SmolLM2-135M-Instruct-Q8_0.gguf');
}
