import fs from 'node:fs';
import path from 'node:path';
import react from '@vitejs/plugin-react';
import { build } from 'vite';
import { viteSingleFile } from 'vite-plugin-singlefile';
import { ROOT } from '../setup/checkout.js';

export const OFFLINE_VERIFIER = 'sallyport-verifier.html';

/** The verify screen as one HTML file, which an auditor opens in any browser. */
export async function buildOfflineVerifier(folder: string): Promise<void> {
  const root = path.join(ROOT, 'renderer/verify/offline');
  await build({
    root,
    configFile: false,
    logLevel: 'error',
    plugins: [react(), viteSingleFile()],
    build: {
      outDir: folder,
      emptyOutDir: false,
      modulePreload: false,
      rolldownOptions: { input: path.join(root, 'verifier.html') },
    },
  });
  fs.renameSync(path.join(folder, 'verifier.html'), path.join(folder, OFFLINE_VERIFIER));
}
