import { homedir } from 'node:os';
import path from 'node:path';

function userCacheFolder(env: NodeJS.ProcessEnv): string {
  if (process.platform === 'darwin') return path.join(homedir(), 'Library', 'Caches');
  if (process.platform === 'win32') return env.LOCALAPPDATA || path.join(homedir(), 'AppData');
  return env.XDG_CACHE_HOME || path.join(homedir(), '.cache');
}

/** Where set-up puts the starter model. The file may not be there. */
export function starterModelPath(env: NodeJS.ProcessEnv): string {
  const cache = env.SALLYPORT_CACHE || path.join(userCacheFolder(env), 'sallyport');
  return path.resolve(cache, 'models', 'SmolLM2-135M-Instruct-Q8_0.gguf');
}
