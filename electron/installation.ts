import path from 'node:path';
import { parseArgs } from 'node:util';
import { app } from 'electron';
import { defaultHome } from '../gateway/app/home.ts';
import type { WorkspacePlace } from './workspace-link.ts';

const NODE_FILE = process.platform === 'win32' ? 'node.exe' : 'node';

/** Children run on plain Node: Electron's own cannot hold a large model. */
function plainNode(): string {
  if (app.isPackaged) return path.join(process.resourcesPath, NODE_FILE);
  return (
    process.env.SALLYPORT_NODE || path.join(app.getAppPath(), 'node_modules/node/bin', NODE_FILE)
  );
}

export function installation(): WorkspacePlace {
  const { home } = parseArgs({
    args: process.argv.slice(1),
    options: { home: { type: 'string' } },
    // The other switches are Chromium's.
    strict: false,
  }).values;
  return {
    home: typeof home === 'string' && home ? path.resolve(home) : defaultHome(process.env),
    options: { node: plainNode(), env: process.env },
  };
}
