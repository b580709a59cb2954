import { homedir } from 'node:os';
import path from 'node:path';

/** Where the set-up scripts keep what they download, so that a new clone need not fetch it again. */
export function cacheFolder(env = process.env): string {
  if (env.SALLYPORT_CACHE) return path.resolve(env.SALLYPORT_CACHE);
  return path.join(env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'sallyport');
}
