import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';

/** Loaded on every start, and made of many small files: one bundled file starts much sooner. */
const BUNDLED = ['zod', 'commander'];

export default defineConfig({
  main: {
    build: {
      externalizeDeps: { exclude: BUNDLED },
      rolldownOptions: {
        // All but the first run in plain Node.
        input: {
          electron: 'electron/main.ts',
          cli: 'gateway/transports/cli/main.ts',
          'knowledge-process': 'gateway/knowledge/process.ts',
          'log-scan-worker': 'gateway/transports/cli/scan/worker.ts',
          'analysis-worker': 'gateway/analysis/worker.ts',
          'model-process': 'models/process.ts',
          'doctor-process': 'gateway/transports/cli/doctor-process.ts',
        },
        // Flat, so that code in any chunk finds the child processes' entries beside itself.
        output: { entryFileNames: '[name].js', chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    build: {
      rolldownOptions: {
        input: 'electron/preload.ts',
        // A sandboxed preload cannot be an ES module.
        output: { format: 'cjs', entryFileNames: 'preload.cjs' },
      },
    },
  },
  renderer: {
    root: 'renderer',
    plugins: [react()],
    build: {
      minify: true,
      // The content security policy allows no `data:` URL.
      assetsInlineLimit: 0,
      rolldownOptions: { input: 'renderer/index.html' },
    },
  },
});
