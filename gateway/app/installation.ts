import { existsSync, globSync } from 'node:fs';
import path from 'node:path';
import { starterModelPath } from '../drawer/starter-model-path.ts';

/** The top folder of a packaged build. A checkout has none, and nor has an install by npm. */
export function installedFolder(): string | undefined {
  const app = path.resolve(import.meta.dirname, '../..');
  const isPackaged = app.endsWith(path.join(path.sep, 'resources', 'app'));
  return isPackaged ? path.resolve(app, '../..') : undefined;
}

/** The model that the package came with, or else the starter, if set-up has made it. */
export function suppliedModel(env: NodeJS.ProcessEnv) {
  const cwd = installedFolder();
  const [packaged] = cwd ? globSync('resources/models/*', { cwd }).sort() : [];
  if (cwd && packaged) return { path: path.join(cwd, packaged), isStarter: false };
  const starter = starterModelPath(env);
  return existsSync(starter) ? { path: starter, isStarter: true } : undefined;
}
