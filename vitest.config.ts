import path from 'node:path';
import { defineConfig } from 'vitest/config';

// Tests start hundreds of child processes from source, and this makes each start three times as fast.
process.env.NODE_COMPILE_CACHE ??= path.resolve('node_modules/.cache/compiled');

const SLOW_TIMEOUT_MS = 600_000;
const model = ['test/**/*.model.test.ts'];
const window = ['test/e2e/**/*.window.test.ts'];
const published = ['test/**/*.public.test.ts'];

function slow(name: string, include: string[]) {
  const timeouts = { testTimeout: SLOW_TIMEOUT_MS, hookTimeout: SLOW_TIMEOUT_MS };
  // Only for this fault of Playwright's link to Electron, which says nothing about the app.
  const retry = { count: 1, condition: /promise was garbage collected/ };
  // One file at a time: a model whose threads must share cores slows down a hundredfold.
  return { test: { name, include, fileParallelism: false, retry, ...timeouts } };
}

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'fast',
          include: ['test/**/*.test.ts'],
          exclude: [...model, ...window, ...published],
          // The default spares a core, which on two would leave one worker.
          maxWorkers: '100%',
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      slow('model', model),
      slow('window', window),
      slow('public', published),
    ],
  },
});
