import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/setup/checkout.js';
import { ensureStarterModel } from '../../scripts/setup/starter-model.ts';
import { cliAs, sallyport } from '../support/cli.ts';

const kb = 'Northwind';
const TABLES = path.join(ROOT, '../shared/data/northwind/tables');
const REQUEST = 'rename CompanyName on Customers to Company';

// Each command is a process of its own, so the gateway restarts between any two steps.
test('the main job on Northwind, from the CLI, with the real model', async () => {
  const folder = fs.mkdtempSync(path.join(tmpdir(), 'sallyport-test-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  const at = (name) => path.join(folder, name);
  fs.writeFileSync(at('passphrase'), 'a passphrase of my own\n');
  const { cli, call } = cliAs(at('home'), 'Ada', at('passphrase'));
  async function run(operation, input = {}) {
    const { status, json } = await call(operation, input, '--yes');
    expect({ status, error: json.error }).toEqual({ status: 0, error: undefined });
    return json.result;
  }
  const ask = (...flags) => cli(['ask', kb, REQUEST, ...flags]);
  const customer = async () => (await run('ontology.query', { kb, type: 'Customers' })).rows[0];

  expect((await cli(['init', '--admin', 'Ada'])).status).toBe(0);
  await run('kb.create', { name: kb });
  const { sources } = await run('source.import', { kb, path: TABLES });
  expect(sources.map(({ name }) => name).sort()).toEqual(fs.readdirSync(TABLES).sort());
  expect((await run('ontology.query', { kb, type: 'Customers' })).total).toBe(91);

  expect((await call('model.add', { path: at('passphrase') }, '--yes')).json.error.message).toMatch(
    /GGUF/,
  );
  await run('model.add', { path: await ensureStarterModel() });
  expect(await ask('--json')).toMatchObject({
    status: 1,
    json: { error: { code: 'agent_disabled' } },
  });
  await run('agent.enable');

  const shown = await ask();
  expect(shown.stdout).toMatch(/Exact call +ontology\.correct[^]*CompanyName.* → .*Company/);
  const [first] = (await run('approval.list')).actions;
  const rejected = await call('approval.reject', { id: first.id, reason: 'Not today' });
  expect(rejected.json.error.message).toContain('Not today');
  expect(await customer()).toHaveProperty('CompanyName', 'Alfreds Futterkiste');

  const { action, session } = (await ask('--json')).json;
  expect(action).toMatchObject({ status: 'awaiting_approval', requester: `system:fde:${session}` });
  expect(action.manifest.call.input.changes).toEqual([
    { kind: 'rename_property', type: 'Customers', property: 'CompanyName', to: 'Company' },
  ]);
  expect(await customer()).not.toHaveProperty('Company');
  const decision = { id: action.id, digest: action.digest };
  expect((await call('approval.approve', decision)).json.status).toBe('executed');
  expect((await call('approval.approve', decision)).json.error.code).toBe('already_decided');
  expect(await customer()).toHaveProperty('Company', 'Alfreds Futterkiste');

  const register = JSON.stringify(await run('register.export', { session }));
  fs.writeFileSync(at('register.json'), register);
  fs.writeFileSync(at('changed.json'), register.replace('"Ada"', '"Eve"'));
  expect((await cli(['keys', 'export', '--out', at('keys'), '--hmac'])).status).toBe(0);
  for (const key of [
    ['--key', at('keys/public.pem')],
    ['--hmac-key', at('keys/hmac.key')],
  ]) {
    const verify = (file) => sallyport(['verify', at(file), ...key, '--json']);
    expect(await verify('register.json')).toMatchObject({ status: 0, json: { verified: true } });
    expect(await verify('changed.json')).toMatchObject({ status: 1, json: { verified: false } });
  }
});
