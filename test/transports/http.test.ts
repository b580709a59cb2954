import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { catalog } from '../../gateway/contract/catalog.ts';
import { createClient, httpConnection } from '../../gateway/transports/http/client.ts';
import { SAMPLE } from '../../gateway/transports/sample-knowledgebase.ts';
import { workspaceForCli } from '../support/cli.ts';
import { ADMIN } from '../support/workspace.ts';

const { kb } = SAMPLE;
let workspace, server, token, key;

function send(path, { method = 'POST', body = undefined, as = token, headers = {} } = {}) {
  const authorization = as ? { authorization: `Bearer ${as}` } : {};
  const options = { method, headers: { ...authorization, ...headers } };
  return new Promise((resolve, reject) => {
    request(server.url + path, options, async (response) => {
      const { statusCode: status, headers } = response;
      resolve({ status, headers, body: JSON.parse(await text(response)) });
    })
      .on('error', reject)
      .end(body);
  });
}

const submit = (operation, input = {}, as = token) =>
  send('/v1/actions', { as, body: JSON.stringify({ operation, input }) });
const get = (path, as = token) => send(path, { method: 'GET', as });
const rename = (type, property, to) => ({
  kb,
  changes: [{ kind: 'rename_property', type, property, to }],
});

beforeAll(async () => {
  workspace = await workspaceForCli({}, async ({ run }) => {
    await run('kb.create', { name: kb });
    await run('source.import', { kb, path: SAMPLE.folder });
  });
  server = await workspace.serve();
  ({ token } = (await send('/v1/login', { body: JSON.stringify(ADMIN) })).body);
  ({ key } = (await submit('session.open', { kb })).body.result);
});
afterAll(async () => {
  await server?.stop();
  await workspace?.close();
});

test('serve prints its loopback address and its pid', () => {
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
  expect(server.pid).toBe(server.childPid);
});

test('a read is 200; a live change is 202 with a Location that waits for the decision', async () => {
  const read = await submit('ontology.query', { kb, type: 'Vessels' }, key);
  expect(read).toMatchObject({ status: 200, body: { status: 'executed', result: { total: 8 } } });

  const parked = await submit('ontology.correct', rename('Vessels', 'Built', 'Year'), key);
  const { id, digest } = parked.body;
  expect(parked).toMatchObject({ status: 202, headers: { location: `/v1/actions/${id}` } });
  expect((await get(`${parked.headers.location}?wait=0.05`, key)).body.status).toBe(
    'awaiting_approval',
  );

  const waiting = get(`${parked.headers.location}?wait=30`, key);
  expect((await submit('approval.approve', { id, digest }, key)).status).toBe(403);
  expect((await submit('approval.approve', { id, digest: '0'.repeat(64) })).status).toBe(409);
  expect((await submit('approval.approve', { id, digest })).status).toBe(200);
  expect(await waiting).toMatchObject({ status: 200, body: { status: 'executed' } });
  expect((await submit('approval.reject', { id })).status).toBe(409);
});

test('a key sees only its own actions', async () => {
  const other = (await submit('session.open', { kb })).body.result.key;
  const { headers } = await submit('ontology.correct', rename('Vessels', 'Cars', 'Autos'), key);
  expect((await get(headers.location, other)).status).toBe(404);
});

test('a recorded refusal carries its id', async () => {
  expect(await submit('no.such', {}, key)).toMatchObject({
    status: 403,
    body: { error: { code: 'denied' }, id: expect.stringMatching(/^act_/) },
  });
});

const LIST = '{"operation":"approval.list"}';
test.each([
  ['no credential', 401, '/v1/actions', { as: null, body: LIST }],
  ['an unknown credential', 401, '/v1/actions', { as: 'nothing', body: LIST }],
  ['a wrong passphrase', 401, '/v1/login', { body: '{"name":"admin","passphrase":"no"}' }],
  ['a login of the wrong shape', 400, '/v1/login', { body: 'null' }],
  ['no body', 400, '/v1/actions', {}],
  ['a body that is no object', 400, '/v1/actions', { body: '[]' }],
  ['an unknown field', 400, '/v1/actions', { body: '{"operation":"kb.list","tier":1}' }],
  ['a repeated key', 400, '/v1/actions', { body: '{"operation":"a","operation":"kb.list"}' }],
  [
    'bad UTF-8',
    400,
    '/v1/actions',
    { body: Buffer.from('{"operation":"kb.list","reason":"\xff"}', 'latin1') },
  ],
  ['a body at the limit', 200, '/v1/actions', { body: LIST.padEnd(65_536) }],
  ['one byte more', 413, '/v1/actions', { body: LIST.padEnd(65_537) }],
  [
    'a long chunked body',
    413,
    '/v1/actions',
    { body: LIST.padEnd(5e6), headers: { 'transfer-encoding': 'chunked' } },
  ],
  ['another Host', 403, '/v1/actions', { body: LIST, headers: { host: 'other.example' } }],
  ['another Origin', 403, '/v1/actions', { body: LIST, headers: { origin: 'http://localhost:1' } }],
  ['an opaque Origin', 403, '/v1/login', { body: LIST, headers: { origin: 'null' } }],
  ['an unknown path', 404, '/v2/actions', { body: LIST }],
  ['an unknown action', 404, '/v1/actions/act_none', { method: 'GET' }],
  ['a wait that is no number', 400, '/v1/actions/act_none?wait=soon', { method: 'GET' }],
  ['the wrong method', 405, '/v1/actions', { method: 'GET' }],
])('%s is %i', async (_, status, path, options) => {
  const answer = await send(path, options);
  expect(answer.status).toBe(status);
  if (status !== 200) expect(answer.body.error.message).toMatch(/\w+ \w+/);
});

test('the OpenAPI document has every operation, and each reference in it resolves', async () => {
  const { body } = await get('/v1/openapi.json', null);
  const { schemas } = body.components;
  expect(schemas.Proposal.oneOf).toHaveLength(catalog.size);
  expect(schemas['source.import'].properties.input.required).toEqual(['kb', 'path']);
  expect(JSON.stringify(body)).not.toContain('\\p{');
  for (const [, target] of JSON.stringify(body).matchAll(/"\$ref":"([^"]+)"/g)) {
    expect(Object.keys(schemas)).toContain(target.replace('#/components/schemas/', ''));
  }
});

test('an option in a header is honoured, and one in the query is refused', async () => {
  const call = { operation: 'branch.create', input: { kb, name: 'retried' } };
  const post = (path, headers, more = {}) =>
    send(path, { headers, body: JSON.stringify({ ...call, ...more }) });
  const once = { 'idempotency-key': 'once' };
  expect((await post('/v1/actions?dryRun=true', {})).status).toBe(400);
  expect((await post('/v1/actions', once, { idempotencyKey: 'other' })).status).toBe(400);
  const { id } = (await post('/v1/actions', once)).body;
  expect((await post('/v1/actions', once)).body).toMatchObject({ id, status: 'executed' });
  expect((await get(`/v1/actions/${id}?waitSeconds=5`)).status).toBe(400);
  expect((await get('/v1/openapi.json')).body.servers).toEqual([{ url: server.url }]);
});

test('the typed client reads, tries a dry run, and waits for a decision', async () => {
  const connection = httpConnection(server.url);
  const person = createClient(connection, (await connection.login(ADMIN)).token);
  const agent = createClient(connection, key);
  const change = rename('Harbours', 'Berths', 'Moorings');
  const first = async () => (await agent.call('ontology.query', { kb, type: 'Harbours' })).rows[0];

  const dry = await agent.dryRun('ontology.correct', change);
  expect(dry.manifest.description).toContain('Moorings');
  const card = await agent.submit('ontology.correct', change);
  expect((await agent.wait(card, 0.05)).status).toBe('awaiting_approval');
  expect(await first()).toHaveProperty('Berths', 4);

  const decided = agent.wait(card);
  await person.submit('approval.approve', { id: card.id, digest: card.digest });
  expect((await decided).status).toBe('executed');
  expect(await first()).toHaveProperty('Moorings', 4);
  await expect(agent.call('approval.list', {})).rejects.toMatchObject({ code: 'denied' });
  expect(() => httpConnection('file:///')).toThrow(/127\.0\.0\.1/);
});

test('a port in use is named, and SIGTERM ends serve with status 0 during a wait', async () => {
  const second = await workspace.cli(['serve', '--port', new URL(server.url).port]);
  expect(second).toMatchObject({ status: 1, stderr: expect.stringContaining('Cannot listen') });

  const { headers } = await submit('agent.enable');
  const waiting = get(`${headers.location}?wait=100`).catch((error) => error.code);
  await submit('approval.list');
  expect(await server.stop()).toBe(0);
  expect(await waiting).toBe('ECONNRESET');
});
