import { spawnSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { publisherKey, signRelease } from '../../scripts/package/sign-release.ts';
import { ROOT } from '../../scripts/setup/checkout.js';
import { sallyport } from '../support/cli.ts';

const page = fs.readFileSync(path.join(ROOT, 'docs/releases.md'), 'utf8');
const [RECIPE] = /^openssl pkeyutl[^`]+/m.exec(page);

function writePublicKey(file) {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  fs.writeFileSync(file, publicKey.export({ type: 'spki', format: 'pem' }));
  return privateKey;
}

const CHANGES = {
  nothing: () => {},
  'an installer left behind': (at) => fs.rmSync(at('app.tar.gz')),
  'a changed byte': (at) => fs.writeFileSync(at('app.deb'), 'a Deb'),
  'a changed manifest': (at) => fs.appendFileSync(at('SHA256SUMS'), '\n'),
  'no signature': (at) => fs.rmSync(at('SHA256SUMS.sig')),
  'another key': (at) => writePublicKey(at('../publisher.pem')),
  'no files': (at) => ['app.deb', 'app.tar.gz'].forEach((name) => fs.rmSync(at(name))),
  'an added file': (at) => fs.writeFileSync(at('newer.deb'), ''),
};

test.each([
  ['nothing', true, true],
  ['an installer left behind', true, true],
  ['a changed byte', false, false],
  ['a changed manifest', false, false],
  ['no signature', false, false],
  ['another key', false, false],
  ['no files', false, false],
  ['an added file', false, true],
])('with %s: verified is %s, and by the documented recipe %s', async (change, ours, byRecipe) => {
  const top = fs.mkdtempSync(path.join(tmpdir(), 'sallyport-test-'));
  onTestFinished(() => fs.rmSync(top, { recursive: true }));
  const cwd = path.join(top, 'release');
  const at = (name) => path.join(cwd, name);
  fs.mkdirSync(cwd);
  fs.writeFileSync(at('app.deb'), 'a deb');
  fs.writeFileSync(at('app.tar.gz'), 'an archive');
  await signRelease(cwd, writePublicKey(at('../publisher.pem')));
  CHANGES[change](at);

  const args = ['release', 'verify', '.', '--key', '../publisher.pem', '--json'];
  expect(await sallyport(args, { cwd })).toMatchObject({
    status: ours ? 0 : 1,
    json: { verified: ours },
  });
  expect(spawnSync('sh', ['-c', RECIPE], { cwd }).status === 0).toBe(byRecipe);
});

test('a signing key inside the repository is refused', () => {
  expect(() => publisherKey(path.join(ROOT, 'package.json'))).toThrow(/inside the repository/);
});
