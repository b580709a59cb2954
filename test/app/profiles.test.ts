import { generateKeyPairSync, hash } from 'node:crypto';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openProfile, signProfile } from '../../gateway/app/profiles.ts';
import { createWorkspace, isWorkspace } from '../../gateway/app/workspace.ts';
import { checkFirstPolicy, foundingProfile } from '../../gateway/verifier/story/profile.ts';
import { converse, ENV } from '../drawer/drawer-workspace.ts';
import { sallyport } from '../support/cli.ts';
import { verifiedLog } from '../support/verified-log.ts';
import { ADMIN, openTestWorkspace } from '../support/workspace.ts';

const FLEET = {
  name: 'Harbour offices',
  policy: { preset: 'strict', idleLockMinutes: 5, intakeFolders: ['/srv/intake'] },
  people: [
    { name: 'admin', roles: ['admin'], groups: ['finance'] },
    { name: 'second', roles: ['approver', 'auditor'] },
    { name: 'clerk', roles: ['operator'] },
  ],
};

function desk(source = FLEET) {
  const top = fs.mkdtempSync(path.join(tmpdir(), 'sallyport-test-'));
  onTestFinished(() => fs.rmSync(top, { recursive: true }));
  const at = (name) => path.join(top, name);
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const key = privateKey.export({ type: 'pkcs8', format: 'pem' });
  fs.writeFileSync(at('fleet.key'), key);
  fs.writeFileSync(at('fleet.pem'), publicKey.export({ type: 'spki', format: 'pem' }));
  fs.writeFileSync(at('source.json'), JSON.stringify(source));
  async function sign() {
    const { signed, fingerprint } = await signProfile(at('source.json'), key, []);
    fs.writeFileSync(at('profile.json'), JSON.stringify(signed));
    return { path: at('profile.json'), fingerprint };
  }
  return { top, at, sign };
}

async function machine(profile) {
  const workspace = await openTestWorkspace({ profile, secondApprover: true });
  onTestFinished(() => workspace.close());
  return workspace;
}

test('each machine starts from the profile, as its first event, with keys of its own', async () => {
  const choice = await desk().sign();
  const [one, other] = [await machine(choice), await machine(choice)];
  expect(one.events()[0]).toMatchObject({ seq: 0, profile: other.events()[0].profile });
  expect(one.fingerprint).not.toBe(other.fingerprint);
  expect(one.recoveryCode).not.toBe(other.recoveryCode);

  expect((await one.run('policy.get')).policy).toMatchObject({
    selfApproval: false,
    idleLockMinutes: 5,
    intakeFolders: ['/srv/intake'],
  });
  expect((await one.run('user.list')).users).toMatchObject(FLEET.people.slice(0, 2));
  expect((await one.run('workspace.profile')).profile.signer).toBe(choice.fingerprint);
  expect((await verifiedLog(one)).notes[0]).toContain(`signed by ${choice.fingerprint}`);
});

test('a card that gives someone more than the profile does says so', async () => {
  const workspace = await machine(await desk().sign());
  async function warnings(operation, input) {
    const { manifest } = await workspace.settled(await workspace.call(operation, input));
    return manifest.warnings.filter((warning) => warning.includes('profile')).join();
  }
  const add = (name, roles) => warnings('user.create', { name, roles, passphrase: 'long enough' });
  expect(await add('clerk', ['operator'])).toBe('');
  expect(await add('clerk', ['operator', 'admin'])).toContain('does not give clerk: admin');
  expect(await add('visitor', ['operator'])).toContain('does not list visitor');
  expect(await warnings('user.update', { name: 'second', groups: ['finance'] })).toContain(
    'finance',
  );
});

test('a changed profile, another signer or an unlisted admin makes no workspace', async () => {
  const { at, sign } = desk();
  const profile = await sign();
  const create = (founding) =>
    createWorkspace(at('home'), { admin: ADMIN, profile, ...founding }, { scryptCost: 16 });

  await expect(create({ admin: { ...ADMIN, name: 'clerk' } })).rejects.toThrow('clerk as admin');
  const { path: another } = await desk().sign();
  await expect(create({ profile: { ...profile, path: another } })).rejects.toThrow('not signed by');
  const text = fs.readFileSync(profile.path, 'utf8');
  fs.writeFileSync(profile.path, text.replace('"selfApproval":false', '"selfApproval":true'));
  await expect(create()).rejects.toMatchObject({ code: 'tampered' });
  fs.copyFileSync(at('source.json'), profile.path);
  await expect(create()).rejects.toThrow('not a signed profile');
  expect(isWorkspace(at('home'))).toBe(false);
});

test.each([
  [{ people: [FLEET.people[0]] }, 'two people'],
  [{ people: FLEET.people.slice(1) }, 'no admin'],
  [{ people: [...FLEET.people, { name: 'Clerk', roles: ['admin'] }] }, 'twice'],
  [{ policy: { intakeFolders: ['intake'] } }, 'whole path'],
  [{ policy: { rules: [{ name: 'r', effect: 'deny', operations: ['sorce.*'] }] } }, 'sorce'],
  [{ policy: { selfAproval: false } }, 'selfAproval'],
])('a profile that could not work as meant is not signed (%#)', async (change, problem) => {
  await expect(desk({ ...FLEET, ...change }).sign()).rejects.toThrow(problem);
});

test('the verifier holds a log to the profile that it names', async () => {
  const { profile, signer, signature } = await openProfile(await desk().sign());
  const event = { seq: 0, profile: { signer, signature } };
  expect(foundingProfile(event, profile).name).toBe(FLEET.name);
  expect(() => foundingProfile(event, { ...profile, people: [] })).toThrow('not as its signer');
  const looser = { ...profile.policy, selfApproval: true };
  expect(() => checkFirstPolicy(4, profile, looser)).toThrow("not the profile's");
});

test('only a model whose hash is listed can be added or used', async () => {
  const modelEntry = path.join(import.meta.dirname, '../drawer/scripted-model.ts');
  const policy = { modelHashes: [hash('sha256', 'GGUF, listed')] };
  const profile = await desk({ name: 'Solo desks', policy }).sign();
  const workspace = await openTestWorkspace({ profile, modelEntry, env: ENV });
  onTestFinished(() => workspace.close());
  const add = (name) =>
    workspace.run('model.add', { path: workspace.file(`${name}.gguf`, `GGUF, ${name}`) });
  await expect(add('other')).rejects.toThrow('only the models that it lists');
  await add('listed');
  await workspace.run('agent.enable');
  await workspace.run('kb.create', { name: 'shop' });
  const drawer = await converse(workspace, 'shop');

  await workspace.run('policy.set', { modelHashes: [hash('sha256', 'GGUF, newer')] });
  await expect(drawer.ask('Hello')).rejects.toThrow('only the models that it lists');
  await expect(converse(workspace, 'shop')).rejects.toThrow('only the models that it lists');
});

test('the CLI signs a profile, and sets a machine up from it only with its key', async () => {
  const { top: cwd, at } = desk({ name: 'Solo desks' });
  const cli = (line) => sallyport([...line.split(' '), '--json'], { cwd, stdin: 'long enough' });
  fs.writeFileSync(at('model.gguf'), 'GGUF and weights');
  const signing = 'profile sign source.json --key fleet.key --out p.json --model model.gguf';
  const { json: signed } = await cli(signing);
  expect(signed.profile.policy.modelHashes).toEqual([hash('sha256', 'GGUF and weights')]);

  const init = 'init --home home --admin Ada --passphrase-file - --profile p.json';
  expect(await cli(init)).toMatchObject({ status: 2 });
  expect(await cli(`${init} --profile-fingerprint ${'0'.repeat(64)}`)).toMatchObject({ status: 1 });
  expect(await cli(`${init} --profile-key fleet.pem`)).toMatchObject({
    status: 0,
    json: { profile: 'Solo desks' },
  });
});
