import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { routeHiding } from '../../gateway/connectors/services/routes.ts';
import { expectRefusal } from '../kernel/expectations.ts';
import { verifiedLog } from '../support/verified-log.ts';
import { KB, openWorkshop } from './workshop.ts';

const secrets = { jwtSecret: 'a secret of thirty-two characters', credential: 'desk-credential' };
const small = [{ argument: 'amount', is: 'below', value: 50 }];
const routes = [
  { name: 'small', method: 'POST', path: '/refunds', tier: 2, when: small },
  { name: 'refund', method: 'POST', path: '/refunds', commitClass: 'refund' },
  { name: 'reset', method: 'GET', path: '/admin/**' },
  { name: 'once', method: 'POST', path: '/status/*', tier: 2 },
  { name: 'again', method: 'PUT', path: '/status/*', tier: 2, idempotent: true },
];

/** It echoes its request's headers, with the status that the path names. */
async function desk(more = {}) {
  const seen = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    seen.push({ method, url, headers, body: await text(request) });
    if (url === '/status/hang') return;
    if (url === '/escaped')
      return void response.end(String.raw`"Bob\n4111 1111 1111 1111 tokena\/b\u002Bc%3d"`);
    const status = Number(/^\/status\/(\d+)/.exec(url)?.[1] ?? 200);
    response.writeHead(status, { location: '/admin' }).end(JSON.stringify(headers));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  const workspace = await openWorkshop({ timing: { firstRetryMs: 1 } });
  const service = { port: server.address().port, routes, getsOnlyRead: true, timeoutSeconds: 1 };
  await workspace.run('connector.add_service', {
    connector: 'desk',
    readers: [],
    ...service,
    ...secrets,
    ...more,
  });
  return { workspace, seen, server };
}

test('the frozen bytes go with a key, a name and a bound JWT, and no secret comes back', async () => {
  const { workspace, seen } = await desk();
  await workspace.restart();
  await workspace.kernel.sweep();
  const agent = await workspace.agent(KB);
  const body = '{ "amount":  500.0 }';
  const { id } = await agent.call('tool.desk.refund', {
    path: '/refunds',
    query: { a: 'b&c' },
    body,
  });
  expect(seen).toEqual([]);
  const done = await workspace.approve(await workspace.get(id));
  expect(seen).toMatchObject([{ method: 'POST', url: '/refunds?a=b%26c', body }]);
  const { headers } = seen[0];
  expect(headers).toMatchObject({
    authorization: `Bearer ${secrets.credential}`,
    'sallyport-person': 'admin',
    'idempotency-key': expect.stringContaining(id),
  });
  const [head, payload, signature] = headers['sallyport-assertion'].split('.');
  expect(signature).toBe(
    createHmac('sha256', secrets.jwtSecret).update(`${head}.${payload}`).digest('base64url'),
  );
  const claims = JSON.parse(Buffer.from(payload, 'base64url').toString());
  expect(claims).toMatchObject({
    sub: 'admin',
    htm: 'POST',
    htu: '/refunds',
    exp: claims.iat + 300,
  });

  expect(done.result.content[0]).toContain('Bearer [secret]');
  expect((await agent.get(id)).release.untrusted).toEqual(['the connector desk']);
  const stored = workspace.kernel.ledger.db.serialize();
  for (const secret of [...Object.values(secrets), signature])
    expect(stored.includes(secret)).toBe(false);
  expect((await workspace.run('policy.check')).gaps).toEqual([]);
  await verifiedLog(workspace);
});

test('no request passes under a lower tier than its first route gives it', async () => {
  const { workspace, seen } = await desk();
  const refused = (tool, input, why) =>
    expectRefusal(workspace.run(`tool.desk.${tool}`, input), 'invalid_input', why);
  await refused('small', { path: '/refunds', body: '{"amount": 500}' }, /desk\.refund/);
  for (const body of [
    'amount=1',
    '{"amount": 500, "amount": 1}',
    '{"amount": "1"}',
    '{"amount": 1, "Amount": 999}',
    '{"amount": 1, "_method": "DELETE"}',
  ]) {
    await refused('small', { path: '/refunds', body }, /desk\.other/);
  }
  for (const query of [{ Amount: '999' }, { _method: 'DELETE' }]) {
    await refused('small', { path: '/refunds', body: '{"amount": 1}', query }, /desk\.other/);
  }
  for (const path of ['/admin', '/ADMIN/x', '/admin/'])
    await refused('get', { path }, /desk\.reset/);
  for (const path of [
    '/x/../admin',
    '//admin',
    '/%61dmin',
    '/admin;x',
    '/a%2Fb',
    '/admin?x',
    '/jobs/7%3Acancel',
    'admin',
  ]) {
    await refused('get', { path }, /normal form/);
  }
  await refused('get', { path: '/tickets?open=1' }, /go in "query"/);
  const card = await workspace.call('tool.desk.other', { method: 'DELETE', path: '/x' });
  expect(card).toMatchObject({ status: 'awaiting_approval', commitClass: 'uncatalogued' });
  expect(seen).toEqual([]);
  await workspace.run('tool.desk.small', { path: '/refunds', body: '{"amount": 5}' });
  await workspace.run('tool.desk.get', { path: '/people/a@b:open' });
  expect(seen.at(-1).url).toBe('/people/a@b:open');

  const unconfirmed = await desk({ getsOnlyRead: false, credential: '' });
  expect((await unconfirmed.workspace.call('tool.desk.get', { path: '/' })).status).toBe(
    'awaiting_approval',
  );
});

test('a route that an earlier one hides is refused', async () => {
  const isHidden = (...paths) =>
    routeHiding(
      paths.map((path) => ({ method: 'PUT', path })),
      1,
    ) !== undefined;
  for (const pair of ['/a /A/', '/a/* /a/b', '/a/** /a', '/** /a/**', '/*/b /*/b']) {
    expect(isHidden(...pair.split(' ')), pair).toBe(true);
  }
  for (const pair of ['/a/b /a/*', '/a/* /a/**', '/a/*/** /a/**', '/a /a/b']) {
    expect(isHidden(...pair.split(' ')), pair).toBe(false);
  }
  await expectRefusal(desk({ routes: [routes[1], routes[0]] }), 'invalid_input', /reach small/);
});

test('what each answer means', async () => {
  const { workspace, seen, server } = await desk();
  async function outcome(tool, answer) {
    seen.length = 0;
    const action = await workspace.call(`tool.desk.${tool}`, { path: `/status/${answer}` });
    return [(await workspace.settled(action)).status, seen.length];
  }
  expect(await outcome('once', 201)).toEqual(['executed', 1]);
  expect(await outcome('once', 404)).toEqual(['failed', 1]);
  for (const answer of [303, 500, 'hang'])
    expect(await outcome('once', answer)).toEqual(['manual_review_required', 1]);
  expect(await outcome('again', 500)).toEqual(['manual_review_required', 2]);
  expect(await outcome('get', 302)).toEqual(['failed', 1]);
  await once(server.close(), 'close');
  expect(await outcome('once', 200)).toEqual(['failed', 0]);
});

test('JSON escapes hide neither a card number nor the credential', async () => {
  const { workspace } = await desk({ credential: 'tokena/b+c=' });
  const agent = await workspace.agent(KB);
  const { content } = await agent.run('tool.desk.get', { path: '/escaped' });
  expect(content).toEqual(['"Bob\n[redacted card] [secret]"']);
});

test('an unanswered write is not sent again once its key is revoked', async () => {
  const { workspace, seen } = await desk();
  const agent = await workspace.agent(KB);
  const calling = agent.call('tool.desk.again', { path: '/status/hang' }).catch((error) => error);
  await vi.waitFor(() => expect(seen).toHaveLength(1), { timeout: 10_000, interval: 5 });
  await workspace.call('session.close', { session: agent.id });
  const { status } = await workspace.get((await calling).actionId, 30);
  expect([status, seen.length]).toEqual(['manual_review_required', 1]);
});
