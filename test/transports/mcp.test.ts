import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import {
  Client,
  InMemoryTransport,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { catalog } from '../../gateway/contract/catalog.ts';
import { createClient, httpConnection } from '../../gateway/transports/http/client.ts';
import { createMcpServer } from '../../gateway/transports/mcp/server.ts';
import { strictStdio } from '../../gateway/transports/mcp/strict-stdio.ts';
import { operationOf, STATUS_TOOL, toolName } from '../../gateway/transports/mcp/tools.ts';
import { SAMPLE } from '../../gateway/transports/sample-knowledgebase.ts';
import { CLI, sallyport, workspaceForCli } from '../support/cli.ts';
import { ADMIN } from '../support/workspace.ts';

const { kb } = SAMPLE;
let workspace, server, token, person;

async function startServer() {
  server = await workspace.serve();
  ({ token } = await httpConnection(server.url).login(ADMIN));
  person = createClient(httpConnection(server.url), token);
}

beforeAll(async () => {
  workspace = await workspaceForCli({}, async ({ run }) => {
    await run('kb.create', { name: kb });
    await run('source.import', { kb, path: SAMPLE.folder });
  });
  await startServer();
});
afterAll(async () => {
  await server?.stop();
  await workspace?.close();
});

const newKey = (scopes = ['read', 'draft']) =>
  person.call('key.create', { name: 'An outside agent', kb, scopes, days: 1 });

const TRANSPORTS = {
  http: (key) =>
    new StreamableHTTPClientTransport(new URL('/mcp', server.url), {
      requestInit: { headers: { authorization: `Bearer ${key}` } },
    }),
  stdio: (key) =>
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, 'mcp'],
      env: { SALLYPORT_HOME: workspace.home, SALLYPORT_KEY: key },
    }),
};
const REVISIONS = { '2026-07-28': { pin: '2026-07-28' }, '2025-11-25': 'legacy' };

async function mcpClient(key, transport = 'http', revision = '2026-07-28') {
  const versionNegotiation = { mode: REVISIONS[revision] };
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation });
  await client.connect(TRANSPORTS[transport](key));
  onTestFinished(() => client.close());
  const call = (name, input, _meta?) => client.callTool({ name, arguments: input, _meta });
  return { client, call };
}

describe.each(['http', 'stdio'])('over %s', (transport) => {
  test.each(Object.keys(REVISIONS))(
    '%s: a change parks at once, and is waited on',
    async (revision) => {
      const { client, call } = await mcpClient((await newKey()).key, transport, revision);
      expect(client.getNegotiatedProtocolVersion()).toBe(revision);
      const { tools } = await client.listTools();
      const query = tools.find(({ name }) => name === 'ontology_query');
      expect(query.inputSchema.properties.kb.enum).toEqual([kb]);

      const read = await call('ontology_query', { kb, type: 'Suppliers' });
      expect(read.structuredContent).toMatchObject({ status: 'executed', result: { total: 7 } });
      expect(JSON.parse(read.content[0].text)).toEqual(read.structuredContent);
      expect(read.content[0].text).not.toContain('@marrow-diesel.example');

      const changes = [{ kind: 'rename_property', type: 'Vessels', property: 'Cars', to: 'Autos' }];
      const parked = await call('ontology_correct', { kb, changes });
      expect(parked).toMatchObject({
        isError: false,
        structuredContent: { status: 'awaiting_approval' },
      });
      const { id } = parked.structuredContent;
      const waiting = call(STATUS_TOOL, { id, waitSeconds: 30 });
      await person.submit('approval.reject', { id, reason: 'Cars is right' });
      expect((await waiting).structuredContent).toMatchObject({
        status: 'rejected',
        error: { message: expect.stringContaining('Cars is right') },
      });
    },
  );
});

test('tools follow the scopes, and a call outside them is refused and recorded', async () => {
  const { id: session, key } = await newKey(['read']);
  const { client, call } = await mcpClient(key);
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['ontology_get', STATUS_TOOL]));
  expect(names.filter((name) => /^(approval|user)_|_correct$/.test(name))).toEqual([]);

  const refused = [
    await call('branch_create', { kb, name: 'b' }),
    await call('approval_list', {}),
    await call('ontology_query', { kb, type: 5 }),
    await call('no_such_tool', {}),
  ];
  expect(refused.map(({ isError }) => isError)).toEqual([true, true, true, true]);
  const { actions } = await person.call('action.list', { session, statuses: ['denied'] });
  expect(actions.map(({ id }) => id).reverse()).toEqual(
    refused.map((each) => each.structuredContent.id),
  );
});

test('_meta carries a dry run and an idempotency key', async () => {
  const { call } = await mcpClient((await newKey()).key);
  const create = async (extras) =>
    (await call('branch_create', { kb, name: 'tidy' }, { 'sallyport/proposal': extras }))
      .structuredContent;
  expect(await create({ dryRun: true })).toMatchObject({ dryRun: true });
  expect(await create(true)).toMatchObject({ status: 'denied' });
  const first = await create({ idempotencyKey: 'once' });
  expect(await create({ idempotencyKey: 'once' })).toMatchObject({
    id: first.id,
    status: 'executed',
  });
});

test("a plan takes tools' names, and a look-up that fails is recorded but denies nothing", async () => {
  const { id: session, key } = await newKey();
  const { call } = await mcpClient(key);
  const steps = [{ operation: 'branch_create', input: { kb, name: 'planned' } }];
  const { id } = (await call('plan_submit', { steps })).structuredContent;
  const long = await call(STATUS_TOOL, { id, waitSeconds: 600 });
  expect(long.structuredContent.status).toBe('executed');

  const { structuredContent } = await call(STATUS_TOOL, { action: id });
  expect(structuredContent).toEqual({ error: expect.objectContaining({ code: 'invalid_input' }) });
  const { actions } = await person.call('action.list', { session, statuses: ['denied'] });
  expect(actions).toHaveLength(1);
});

test('callers that share a key and a request id each get their own answer', async () => {
  const headers = {
    authorization: `Bearer ${(await newKey()).key}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
    'mcp-protocol-version': '2025-06-18',
  };
  async function total(type) {
    const params = { name: 'ontology_query', arguments: { kb, type } };
    const body = JSON.stringify({ jsonrpc: '2.0', id: 'same', method: 'tools/call', params });
    const response = await fetch(`${server.url}/mcp/`, { method: 'POST', headers, body });
    const { id, result } = await response.json();
    return [id, result.structuredContent.result.total];
  }
  expect(await Promise.all(['Suppliers', 'Vessels'].map(total))).toEqual([
    ['same', 7],
    ['same', 8],
  ]);
});

test.each(Object.keys(REVISIONS))(
  "%s: a plain call is answered as the SDK's handler would",
  async (revision) => {
    const { key } = await newKey();
    const _meta = REVISIONS[revision].pin && {
      'io.modelcontextprotocol/protocolVersion': revision,
      'io.modelcontextprotocol/clientCapabilities': {},
    };
    async function post(params) {
      const headers = {
        authorization: `Bearer ${key}`,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        'mcp-protocol-version': revision,
        'mcp-method': 'tools/call',
        'mcp-name': params.name,
      };
      const message = { jsonrpc: '2.0', id: 7, method: 'tools/call', params: { _meta, ...params } };
      const body = JSON.stringify(message);
      const response = await fetch(`${server.url}/mcp`, { method: 'POST', headers, body });
      const answer = await response.text();
      const alike = answer.slice(answer.indexOf('{')).replace(/("id\\?":\\?")[\w-]+/g, '$1');
      return { isPlain: response.headers.has('x-content-type-options'), answer: JSON.parse(alike) };
    }
    for (const name of ['source_list', 'no_such_tool', STATUS_TOOL]) {
      const plain = await post({ name, arguments: { kb } });
      expect(plain).toMatchObject({
        isPlain: true,
        answer: { result: { isError: name !== 'source_list' } },
      });
      // A parameter that nobody knows sends it the long way.
      expect(await post({ name, arguments: { kb }, more: 1 })).toEqual({
        ...plain,
        isPlain: false,
      });
    }
    for (const wrong of [{ arguments: [] }, { arguments: null }, { _meta: 1 }]) {
      expect((await post({ name: 'source_list', ...wrong })).answer).toHaveProperty('error.code');
    }
  },
);

test('stdio refuses the JSON that HTTP does, and passes all other text unchanged', async () => {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const { transport, messages } = strictStdio(input, output);
  const passed = [];
  transport.onmessage = ({ params }) => passed.push(params.value);
  await transport.start();
  const values = ['9007199254740993', '{"a":1,"a":2}', [34, 255, 34], `"${'x'.repeat(70_000)}"`];
  for (const [id, value] of [...values, '"Åland… 😀"'].entries()) {
    const parts = [`{"jsonrpc":"2.0","id":${id},"method":"m","params":{"value":`, value, '}}\r\n'];
    input.write(Buffer.concat(parts.map((part) => Buffer.from(part))));
  }
  input.end();
  await once(messages, 'end');
  expect(passed).toEqual(['Åland… 😀']);
  const refusals = (await text(output.end()))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(refusals).toMatchObject(values.map((_, id) => ({ id, error: { code: -32700 } })));
});

test("a person's token, an unknown key and a revoked key get nothing", async () => {
  const post = async (credential) => {
    const headers = { authorization: `Bearer ${credential}` };
    return (await fetch(`${server.url}/mcp`, { method: 'POST', headers, body: '{}' })).status;
  };
  expect([await post(token), await post('nothing')]).toEqual([403, 401]);
  const env = { SALLYPORT_HOME: workspace.home, SALLYPORT_KEY: token };
  expect(await sallyport(['mcp'], { env })).toMatchObject({ status: 1, stdout: '' });

  const { id, key } = await newKey();
  const { call } = await mcpClient(key);
  await person.call('session.close', { session: id });
  await expect(call('ontology_get', { kb })).rejects.toThrow(/revoked/);
  expect(await post(key)).toBe(401);
});

test("a person's token that could not be checked at the start is still refused", async () => {
  const [ours, theirs] = InMemoryTransport.createLinkedPair();
  await createMcpServer(httpConnection(server.url), token).connect(ours);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(theirs);
  onTestFinished(() => client.close());
  const answer = await client.callTool({ name: 'ontology_get', arguments: { kb } });
  expect(answer.structuredContent).toMatchObject({ status: 'denied' });
});

test('mcp names what is missing, and ends when its client does', async () => {
  const { key } = await newKey();
  const run = (home, SALLYPORT_KEY) =>
    sallyport(['mcp', '--home', home], { env: { SALLYPORT_KEY } });
  expect(await run(workspace.home, '')).toMatchObject({ status: 2 });
  expect((await run(workspace.folder, key)).stderr).toContain('not a workspace');
  expect(await run(workspace.home, key)).toMatchObject({ status: 0, stdout: '' });
});

test('mcp outlives a restart of the app, may start before it, and says what is missing', async () => {
  const { key } = await newKey();
  const { call } = await mcpClient(key, 'stdio');
  const answer = async (...asked) => (await call(...asked)).structuredContent;
  const changes = [{ kind: 'rename_property', type: 'Vessels', property: 'Cars', to: 'Autos' }];
  const { id } = await answer('ontology_correct', { kb, changes });
  const waiting = answer(STATUS_TOOL, { id, waitSeconds: 30 });
  await answer('ontology_get', { kb });

  await server.stop('SIGKILL');
  expect(await waiting).toEqual({
    error: { code: 'ledger_unavailable', message: expect.stringContaining('has stopped') },
  });
  expect((await answer('ontology_get', { kb })).error.message).toContain('not running');
  const early = await mcpClient(key, 'stdio', '2025-11-25');
  expect((await early.client.listTools()).tools.map(({ name }) => name)).toContain('ontology_get');
  await startServer();
  expect(await early.call('ontology_get', { kb })).toMatchObject({ isError: false });
  expect(await answer(STATUS_TOOL, { id })).toMatchObject({ id, status: 'awaiting_approval' });
});

test('each operation has a tool name of its own', () => {
  for (const name of catalog.keys()) expect(operationOf(toolName(name))).toBe(name);
  expect(operationOf(STATUS_TOOL)).toBe(STATUS_TOOL);
});
