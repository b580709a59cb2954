import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { ensureSystemPackages } from '../../scripts/setup/system-packages.ts';

// A machine that lacks everything: its PATH holds only a shell, and mocks of ldd and apt-get.
describe.runIf(process.platform === 'linux')('on a bare machine', () => {
  const ensure = () => ensureSystemPackages({ executable: 'electron' }, { forTests: true });
  let bin;
  const program = (name, script) =>
    fs.writeFileSync(path.join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });

  beforeEach(() => {
    bin = fs.mkdtempSync(path.join(tmpdir(), 'sallyport-test-'));
    fs.symlinkSync('/bin/sh', path.join(bin, 'sh'));
    program('ldd', 'echo "\tlibnss3.so => not found"');
    program('apt-get', `echo "$@" >> ${bin}/calls`);
    vi.stubEnv('PATH', bin);
  });
  afterEach(() => {
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
    fs.rmSync(bin, { recursive: true });
  });

  test('root installs the packages', async () => {
    vi.spyOn(process, 'getuid').mockReturnValue(0);
    await ensure();
    expect(fs.readFileSync(path.join(bin, 'calls'), 'utf8')).toMatch(
      /^update\ninstall -y .* libgtk-3-0 libnss3 libasound2 libgbm1 xvfb /,
    );
  });

  test('anyone else is given the one command', async () => {
    vi.spyOn(process, 'getuid').mockReturnValue(1000);
    await expect(ensure()).rejects.toThrow(/sudo sh -c 'apt-get update && apt-get install .*xvfb/);
    expect(fs.existsSync(path.join(bin, 'calls'))).toBe(false);
  });

  test('with no apt-get, what is missing is named', async () => {
    fs.rmSync(path.join(bin, 'apt-get'));
    await expect(ensure()).rejects.toThrow(/package manager: libnss3\.so, xvfb/);
  });
});
