import { generateKeyPairSync } from 'node:crypto';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished, test } from 'vitest';
import { signProfile } from '../../gateway/app/profiles.ts';
import { fingerprintOf } from '../../gateway/formats/keys.ts';
import { ADMIN } from '../support/workspace.ts';
import { expect, openWindow, SLOW } from './support/window.ts';

const SOURCE = `
name: Harbour offices
policy: { idleLockMinutes: 5, intakeFolders: [/srv/intake] }
people:
  - { name: admin, roles: [admin] }
  - { name: clerk, roles: [operator], groups: [finance] }
`;

test('an admin sets a machine up from a profile, tests it, and verifies the report', async () => {
  const folder = mkdtempSync(path.join(tmpdir(), 'sallyport-window-'));
  const at = (name) => path.join(folder, name);
  const key = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
  writeFileSync(at('source.yaml'), SOURCE);
  const { signed, fingerprint } = await signProfile(at('source.yaml'), key, []);
  writeFileSync(at('profile.json'), JSON.stringify(signed));
  // An empty cache, which has no starter model to evaluate.
  const w = await openWindow(folder, { env: { SALLYPORT_CACHE: at('cache') } });
  onTestFinished(() => w.close().finally(() => rmSync(folder, { recursive: true })));

  await w.press(/^Set up a workspace/);
  const { name, passphrase } = ADMIN;
  await w.fill({ Name: name, Passphrase: passphrase, 'Repeat the passphrase': passphrase });
  await w.press('Continue');
  await w.press('Use a signed profile…');
  await w.fill({ Profile: at('profile.json'), "Signer's fingerprint": '0'.repeat(64) });
  await w.press('Check the profile');
  await expect(w.alert).toContainText('not signed by the key that you gave');
  await w.fill({ "Signer's fingerprint": fingerprint });
  await w.press('Check the profile');
  await expect(w.page.getByText('operator; reads finance')).toBeVisible();
  await w.look('profile-set-up');
  await w.press('Create the workspace');
  await w.tick('I have put the recovery code');
  await w.press('Continue');
  await w.press('Skip this for now');
  await w.press('Skip this for now');

  await w.goTo('Workspace');
  await expect(w.page.getByText(fingerprint)).toBeVisible();
  await w.page.getByText('What this site accepts').click();
  await w.fill({ 'Most milliseconds for an audited read': '5000' });
  await w.answerFileDialog(at('report.json'));
  await w.press('Test this machine…');
  await w.goTo('Inbox');
  await w.goTo('Workspace');
  const row = (check) =>
    w.page.getByRole('table', { name: 'Findings' }).getByRole('row', { name: check });
  await expect(row('Network guard')).toContainText('Passed', SLOW);
  await expect(row('Crash and recovery')).toContainText('Passed');
  await expect(row('Gate latency')).toContainText('The limit is 5000 ms');
  await expect(row('Model speed')).toContainText('There is no model yet');
  await row('Model speed').scrollIntoViewIfNeeded();
  await w.look('doctor');

  await w.goTo('Verify');
  await w.page.locator('input[type=file]').first().setInputFiles(at('report.json'));
  await expect(w.page.getByText('No key was given').first()).toBeVisible();
  await w.press('Fingerprint…');
  const { signer } = JSON.parse(readFileSync(at('report.json'), 'utf8'));
  await w.page.getByRole('textbox', { name: 'Fingerprint' }).fill(fingerprintOf(signer));
  await w.press('Trust it');
  await expect(w.page.getByText('This report is genuine.')).toBeVisible();
  await expect(row('Log integrity')).toContainText('Passed');
  await w.look('doctor-verified');
});
