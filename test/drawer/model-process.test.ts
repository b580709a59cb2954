import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createLauncher } from '../../gateway/drawer/model-process.ts';

test('a process that is ended at any moment of its start really ends', async () => {
  const home = mkdtempSync(path.join(tmpdir(), 'sallyport-test-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const entry = path.join(import.meta.dirname, 'scripted-model.ts');
  const launcher = createLauncher({ home, node: process.execPath, entry, env: process.env });
  for (let delayMs = 0; delayMs < 6; delayMs += 0.2) {
    const started = await launcher.start('serve', { parts: [entry] }, {});
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delayMs);
    await started.end();
    await expect(started.receive()).rejects.toThrow(/was stopped/);
  }
});
