import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { openTestWorkspace } from '../support/workspace.ts';

const OURS = `# Ours.\ninvariants:\n  Main never changes:\n    forbids: [live_changed]\n`;
let workspace;
const scopes = (path, more = {}) =>
  workspace.run('policy.import', { kind: 'github-scopes', path, ...more });

beforeAll(async () => {
  workspace = await openTestWorkspace();
});
afterAll(() => workspace.close());

test('an import joins the world, keeps its comments, and changes nothing that is kept', async () => {
  const file = workspace.file('headers.txt', 'X-OAuth-Scopes: gist, made_up\n');
  const { world, unknown } = await scopes(file, { world: OURS });
  expect(world.startsWith(OURS)).toBe(true);
  expect(parse(world).resources).toHaveProperty(['github.gists']);
  expect(unknown).toEqual([expect.stringContaining('made_up')]);
  expect(parse(world).unknown).toEqual(unknown);
  expect((await scopes(file, { world })).world).toBe(world);
  expect((await workspace.run('policy.get_world')).world).toBe('');

  const alone = parse((await scopes(file, { system: 'hub' })).world);
  expect(Object.keys(alone.systems)).toEqual(['hub']);
});

test('an entry that differs from the one in the world is refused', async () => {
  const file = workspace.file('gist.txt', 'gist\n');
  const world =
    'systems:\n  github: {}\nresources:\n  github.gists: { system: github, restricted: false }\n';
  await expect(scopes(file, { world })).rejects.toMatchObject({ code: 'invalid_input' });
});

test('a folder cannot lead into the workspace, and an agent cannot import', async () => {
  const folder = path.join(workspace.folder, 'linked');
  mkdirSync(folder);
  symlinkSync(path.join(workspace.home, 'ledger.db'), path.join(folder, 'tools.json'));
  await expect(scopes(folder)).rejects.toThrow(/workspace/);

  await workspace.run('kb.create', { name: 'port' });
  const input = { kind: 'mcp', path: workspace.file('tools.json', '{"tools": []}') };
  const agent = await workspace.agent('port');
  await expect(agent.call('policy.import', input)).rejects.toMatchObject({ code: 'denied' });
});
