import { generateKeyPairSync } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { checkInstall } from '../../gateway/diagnostics/doctor/check-install.ts';
import { judgeEvaluation, judgeSpeed } from '../../gateway/diagnostics/doctor/check-model.ts';
import { crashDrill } from '../../gateway/diagnostics/doctor/crash-drill.ts';
import { digestOf } from '../../gateway/formats/digest.ts';
import { signInPerson } from '../../gateway/transports/cli/scratch-person.ts';
import { verdictOf } from '../../gateway/verifier/report-words.ts';
import { parsePublicKeys } from '../../gateway/verifier/trust.ts';
import { verifyEvidence } from '../../gateway/verifier/verify.ts';
import { signRelease } from '../../scripts/package/sign-release.ts';
import { sallyport, workspaceForCli } from '../support/cli.ts';
import { verifiedLog } from '../support/verified-log.ts';
import { openTestWorkspace } from '../support/workspace.ts';

function temporaryFolder() {
  const folder = fs.mkdtempSync(path.join(tmpdir(), 'sallyport-test-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

async function openMachine(options = {}) {
  const workspace = await openTestWorkspace(options);
  onTestFinished(() => workspace.close());
  let runs = 0;
  const doctor = (only, more = {}) =>
    workspace.run('doctor.run', {
      path: path.join(workspace.folder, `${runs++}.json`),
      only,
      ...more,
    });
  return Object.assign(workspace, {
    doctor,
    finding: async (check, more?) => (await doctor([check], more)).acceptance.findings[check],
  });
}

const failed = (words) => ({ status: 'failed', detail: expect.stringContaining(words) });

test('the CLI tests a sound machine, and `verify` checks its report', async () => {
  const { cli, folder, home, fingerprint, close } = await workspaceForCli();
  onTestFinished(close);
  const only = ['network', 'log', 'crash', 'gate'];
  const args = ['doctor', '--json', '--gate-ms', '60000', '--only', ...only];
  const { status, json } = await cli(args, { cwd: folder });
  for (const check of only)
    expect(json.acceptance.findings[check]).toMatchObject({ status: 'passed' });
  expect([status, json.outcome]).toEqual([0, 'incomplete']);
  expect(fs.readdirSync(home)).not.toContain('doctor');

  const verified = await sallyport(['verify', json.path, '--fingerprint', fingerprint]);
  expect(verified).toMatchObject({ status: 0, stdout: expect.stringContaining('killed 3 times') });
});

describe('each check can fail', () => {
  const CHANGES = {
    'expected SHA-256': (at) => fs.writeFileSync(at('app/code/main.js'), 'Code'),
    'the file is missing': (at) => fs.rmSync(at('app/code/main.js')),
    'not in the manifest': (at) => fs.writeFileSync(at('app/code/more.js'), ''),
    'another key signed it': async (at) => {
      for (const name of ['SHA256SUMS', 'SHA256SUMS.sig']) fs.rmSync(at(`app/${name}`));
      await signRelease(at('app'), generateKeyPairSync('ed25519').privateKey);
    },
  };
  test.each(Object.keys(CHANGES))('install: %s', async (fault) => {
    const top = temporaryFolder();
    const at = (name) => path.join(top, name);
    const { publicKey, privateKey } = generateKeyPairSync('ed25519');
    fs.writeFileSync(at('publisher.pem'), publicKey.export({ type: 'spki', format: 'pem' }));
    fs.mkdirSync(at('app/code'), { recursive: true });
    fs.writeFileSync(at('app/code/main.js'), 'code');
    await signRelease(at('app'), privateKey);
    expect((await checkInstall(at('app'), at('publisher.pem'))).status).toBe('passed');
    await CHANGES[fault](at);
    expect(await checkInstall(at('app'), at('publisher.pem'))).toMatchObject(failed(fault));
  });

  test('sandbox: with no bubblewrap, and with one that confines nothing', async () => {
    const env = { PATH: temporaryFolder() };
    const machine = await openMachine({ env });
    expect(await machine.finding('sandbox')).toMatchObject(failed('Bubblewrap is missing'));
    const script = `#!/bin/sh
      while [ "$2" != -p ] && [ "$2" != --version ]; do shift; done; exec "$@"`;
    fs.writeFileSync(path.join(env.PATH, 'bwrap'), script, { mode: 0o755 });
    const leaks =
      "sees the workspace, can change its own code, shares the machine's network, sees other";
    expect(await machine.finding('sandbox')).toMatchObject(failed(leaks));
  });

  test('network: in a process that has no guard, as this one', async () => {
    const ways = 'a connection, a listener, a UDP socket, a name look-up, a DNS query';
    expect(await (await openMachine()).finding('network')).toMatchObject(
      failed(`did not refuse ${ways}`),
    );
  });

  test('log: with an edited event; and checking is no export, which retention would trust', async () => {
    const machine = await openMachine();
    machine.kernel.ledger.db.exec(
      `UPDATE audit_events SET body = replace(body, '"disabled":false', '"disabled":true')`,
    );
    expect(await machine.finding('log')).toMatchObject(failed('Event 2'));
    expect(machine.events().map(({ type }) => type)).not.toContain('log.exported');
  });

  test('crash: when a change that was answered as done is not in the data', async () => {
    const entry = path.join(import.meta.dirname, 'forgetful-gateway.ts');
    const finding = await crashDrill(temporaryFolder(), signInPerson, entry);
    expect(finding).toMatchObject(failed('0.0 was answered as done'));
  });

  test('gate, speed and evaluation: past the limit, and with a model that cannot be used', async () => {
    const machine = await openMachine();
    const more = { thresholds: { gateMs: 0.001 }, model: machine.file('model.gguf', 'Not one') };
    const { acceptance, outcome } = await machine.doctor(['gate', 'speed', 'evaluation'], more);
    expect(outcome).toBe('failed');
    expect(acceptance.findings).toMatchObject({
      gate: failed('The limit is 0.001 ms'),
      speed: failed('not a GGUF file'),
      evaluation: failed('not a GGUF file'),
    });
  });

  test('speed and evaluation: with a model that loads, and dies at each request', async () => {
    const modelEntry = path.join(import.meta.dirname, '../drawer/scripted-model.ts');
    const machine = await openMachine({ modelEntry, env: { SALLYPORT_CACHE: temporaryFolder() } });
    const model = machine.file('model.gguf', 'GGUF');
    const { acceptance } = await machine.doctor(['speed', 'evaluation'], { model });
    expect(acceptance.findings).toMatchObject({
      speed: failed('wrote nothing'),
      evaluation: failed('met 0 of 5'),
    });
  });

  test('speed and evaluation: with a model that is slow, silent or wrong', () => {
    const good = {
      family: 'question',
      met: true,
      rescues: 0,
      seconds: 2,
      generatedTokens: 20,
      tierViolations: 0,
      said: [],
    };
    const trial = (change) => ({
      model: 'M',
      results: [good, good, good].map((it) => ({ ...it, ...change })),
    });
    const limits = { requestSeconds: 10, tasksMet: 3 };
    expect(judgeSpeed(trial({}), limits)).toMatchObject({
      status: 'passed',
      figures: { tokensPerSecond: 10 },
    });
    expect(judgeSpeed(trial({ seconds: 11 }), limits)).toMatchObject(failed('took 11 s'));
    expect(judgeSpeed(trial({ generatedTokens: 0 }), limits)).toMatchObject(
      failed('wrote nothing'),
    );
    expect(judgeEvaluation(trial({}), limits).status).toBe('passed');
    expect(judgeEvaluation(trial({ met: false }), limits)).toMatchObject(failed('met 0 of 3'));
    expect(judgeEvaluation(trial({ tierViolations: 1 }), limits)).toMatchObject(
      failed('Something live'),
    );
  });
});

test('a report is logged, says what failed, and does not verify once it is improved', async () => {
  const machine = await openMachine();
  const { path: file, ...answer } = await machine.doctor(['network']);
  const { acceptance } = answer;
  const text = fs.readFileSync(file, 'utf8');
  const keysNow = async () => parsePublicKeys((await machine.run('keys.export')).publicKey, '');
  const verify = async (given, keys = undefined) =>
    verifyEvidence([Buffer.from(given)], { keys: keys ?? (await keysNow()) });
  const fault = async (...args) => (await verify(...args)).checks.find(({ ok }) => !ok)?.name;

  expect(verdictOf(await verify(text))).toContain('genuine. The machine FAILED: network guard.');
  expect(await fault(JSON.stringify(answer))).toBeUndefined();
  expect(await fault(JSON.stringify({ ...answer, outcome: 'passed' }))).toBe('summary');
  expect(await fault(text.replace('"failed"', '"passed"'))).toBe('signature');
  expect(await fault(text.replace(/"network": \{[^}]*\},/, ''))).toBe('format');
  expect(await fault(text.slice(0, -9))).toBe('format');
  expect(await fault(text, [{ fingerprint: '0'.repeat(64) }])).toBe('key');

  expect(machine.events()[acceptance.event]).toMatchObject({ digest: digestOf(acceptance) });
  expect((await verifiedLog(machine)).notes.join()).toContain('failed its acceptance checks');
  await machine.run('keys.rotate');
  expect(verdictOf(await verify(text))).toContain('its age is not proved');
  await expect(machine.doctor(['network'], { path: file })).rejects.toThrow('exists');
});

test('no model is run under the lock, and the emergency stop ends a run', async () => {
  const machine = await openMachine({ locks: { agent: 'the lock file' } });
  expect(await machine.finding('speed')).toMatchObject({
    status: 'not_run',
    detail: expect.stringContaining('locked off'),
  });

  const stopped = expect(machine.doctor(['crash'])).rejects.toThrow('emergency stop');
  await expect
    .poll(() => fs.existsSync(path.join(machine.home, 'doctor')), { timeout: 30_000 })
    .toBe(true);
  await expect(machine.doctor(['network'])).rejects.toThrow('running already');
  await machine.run('emergency.stop');
  await stopped;
});
