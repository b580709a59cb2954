import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { sallyport, workspaceForCli } from '../support/cli.ts';
import { asking } from './check.ts';

let workspace;
const policy = (...args) => sallyport(['policy', ...args]);

beforeAll(async () => {
  workspace = await workspaceForCli({}, async (open) => {
    await open.run('kb.create', { name: 'shop' });
    await (await open.agent('shop')).run('source.list', { kb: 'shop' });
  });
});
afterAll(() => workspace.close());

test('check exits 0 when it holds, 1 when violated or incomplete, 2 on bad input', async () => {
  // The agent holds a pre-approval for this tool too, which the replay's real gate does not have.
  const operations = { 'own.tool': { system: 'own', tier: 3, reversible: true, effects: [] } };
  const declared = { systems: { own: {} }, operations, ...asking('live_changed') };
  const world = workspace.file('world.json', JSON.stringify(declared));
  const strict = workspace.file('policy.yaml', 'preset: strict\n');
  const [holds, violated, incomplete, broken, missing, unsaid] = await Promise.all([
    policy('check', '--policy', strict, '--world', world, '--json'),
    policy('check', '--preset', 'solo', '--world', world, '--replay'),
    policy('check', '--preset', 'solo', '--world', workspace.file('gap.yaml', 'unknown: [a step]')),
    policy('check', '--policy', workspace.file('bad.yaml', '\nrules: 3\n')),
    policy('check', '--preset', 'solo', '--world', path.join(workspace.folder, 'none.yaml')),
    policy('check'),
  ]);
  expect(holds).toMatchObject({ status: 0, json: { result: 'holds' } });
  expect(violated).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/Violated: asked[^]*Replayed: It ran/),
  });
  expect(incomplete).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Result: incomplete'),
  });
  expect(broken).toMatchObject({ status: 2, stderr: expect.stringContaining('bad.yaml:2: rules') });
  expect([missing.status, unsaid.status]).toEqual([2, 2]);
});

test('import writes a world that check reads, and never overwrites', async () => {
  const file = workspace.file(
    'flows/a.yml',
    'on: workflow_dispatch\njobs: {j: {steps: [{run: git push; make}]}}',
  );
  const out = path.join(workspace.folder, 'flows.yaml');
  const args = ['import', 'workflows', path.dirname(file), '--out', out];
  expect(await policy(...args)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('a.yml:2: the command "make"'),
  });
  expect((await policy(...args)).status).toBe(2);
  const { json } = await policy('check', '--preset', 'solo', '--world', out, '--json');
  expect(json.invariants[0].trace.steps).toHaveLength(2);
  expect(
    (await policy('import', 'slack-scopes', workspace.file('scopes', 'chat:write'))).status,
  ).toBe(0);
});

test('a draft can be checked, and its card shows the review', async () => {
  const out = path.join(workspace.folder, 'draft.json');
  expect((await workspace.cli(['policy', 'draft', '--out', out])).status).toBe(0);
  expect(JSON.parse(readFileSync(out, 'utf8')).rules).toMatchObject([
    { operations: ['source.list'] },
  ]);
  expect((await workspace.cli(['policy', 'check', '--policy', out])).status).toBe(0);
  const { stdout } = await workspace.cli(['call', 'policy.set', '--input-file', out]);
  expect(stdout).toMatch(
    /Result: holds[^]*Nothing becomes newly possible[^]*none would be decided differently/,
  );
});
