import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { Client, InMemoryTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test } from 'vitest';
import { createMcpServer, sessionOfKey } from '../../gateway/transports/mcp/server.ts';
import { parsePublicKeys } from '../../gateway/verifier/trust.ts';
import { verifyEvidence } from '../../gateway/verifier/verify.ts';
import { expectRefusal } from '../kernel/expectations.ts';
import { verifiedLog } from '../support/verified-log.ts';
import { KB, official, openWorkshop, PACKAGES, processesIn, review } from './workshop.ts';

test('the filesystem server: an MCP client reads at once, and writes once a person approves', async () => {
  const workspace = await openWorkshop();
  const note = workspace.file('notes/a.txt', 'Write to ada@example.org');
  const folder = path.dirname(note);
  const launch = {
    command: ['node', official('filesystem'), folder],
    readable: [PACKAGES],
    writable: [folder],
  };
  await workspace.run('connector.add', { connector: 'files', ...launch });
  expect((await workspace.run('connector.inspect', { connector: 'files' })).problems).toEqual([]);
  const agent = await workspace.agent(KB);
  await expectRefusal(agent.call('tool.files.read_text_file', { path: note }), 'denied');
  await review(workspace, 'files', 'read_text_file', { tier: 1 });
  await review(workspace, 'files', 'write_file');

  const [near, far] = InMemoryTransport.createLinkedPair();
  const { gateway } = workspace;
  await createMcpServer(gateway, agent.key, await sessionOfKey(gateway, agent.key)).connect(far);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(near);
  onTestFinished(() => client.close());
  const call = async (name, input) =>
    (await client.callTool({ name, arguments: input })).structuredContent;
  const outside = (await client.listTools()).tools.filter(({ name }) => name.startsWith('tool_'));
  expect(outside).toMatchObject([
    { name: 'tool_files_read_text_file', inputSchema: { additionalProperties: false } },
    { name: 'tool_files_write_file', annotations: { readOnlyHint: false } },
  ]);

  expect(await call('tool_files_read_text_file', { path: note })).toMatchObject({
    result: { content: ['Write to [redacted email]'] },
    release: { redactions: 1, untrusted: ['the connector files'] },
  });
  const target = path.join(folder, 'b.txt');
  const card = await workspace.get(
    (await call('tool_files_write_file', { path: target, content: 'new' })).id,
  );
  expect(card.manifest.warnings.join(' ')).toMatch(
    /from the connector files.*could not be previewed/,
  );
  expect(existsSync(target)).toBe(false);
  expect((await workspace.approve(card)).status).toBe('executed');
  expect(readFileSync(target, 'utf8')).toBe('new');

  await workspace.restart();
  expect(processesIn(folder)).toEqual([]);
  expect(await workspace.run('tool.files.read_text_file', { path: target })).toEqual({
    content: ['new'],
  });
  await verifiedLog(workspace);
  const register = await workspace.run('register.export', { session: agent.id });
  const keys = parsePublicKeys((await workspace.run('keys.export')).publicKey, 'the key');
  const report = await verifyEvidence([Buffer.from(JSON.stringify(register))], { keys });
  expect(report.checks.filter(({ ok }) => ok === false)).toEqual([]);
  expect(report.verified).toBe(true);
});

test('the memory server: nested inputs are closed too', async () => {
  const workspace = await openWorkshop();
  const folder = path.dirname(workspace.file('memory/graph.jsonl', ''));
  const command = ['env', `MEMORY_FILE_PATH=${folder}/graph.jsonl`, 'node', official('memory')];
  await workspace.run('connector.add', {
    connector: 'memory',
    command,
    readable: [PACKAGES],
    writable: [folder],
  });
  await review(workspace, 'memory', 'create_entities');
  const entity = { name: 'Pump', entityType: 'part', observations: ['leaks'] };
  const create = 'tool.memory.create_entities';
  await expectRefusal(
    workspace.call(create, { entities: [{ ...entity, more: 1 }] }),
    'invalid_input',
    /more/,
  );
  await workspace.run(create, { entities: [entity] });
  expect(readFileSync(`${folder}/graph.jsonl`, 'utf8')).toContain('leaks');
  expect(await workspace.run('policy.check')).toMatchObject({ result: 'holds', gaps: [] });
});

test('the everything server: every tool can be reviewed, and only text comes back', async () => {
  const workspace = await openWorkshop();
  const command = ['node', official('everything'), 'stdio'];
  await workspace.run('connector.add', { connector: 'all', command, readable: [PACKAGES] });
  const { tools, problems } = await workspace.run('connector.inspect', { connector: 'all' });
  expect([tools.length > 8, problems]).toEqual([true, []]);
  await review(workspace, 'all', 'get-tiny-image', { tier: 1 });
  const { content } = await workspace.run('tool.all.get-tiny-image');
  expect(content.at(-1)).toBe('[1 part left out: not text, or too long]');
});
