import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { listen } from '../../gateway/transports/http/listener.ts';
import { openTestWorkspace } from '../support/workspace.ts';

const SUITE = 'node_modules/@modelcontextprotocol/conformance/dist/index.js';
let workspace, listener, relay, relayHost;

// The suite cannot send a key, so it talks to a relay that adds one and passes all else on.
beforeAll(async () => {
  workspace = await openTestWorkspace();
  await workspace.run('kb.create', { name: 'Shop' });
  const { key } = await workspace.agent('Shop');
  listener = await listen(workspace.gateway, 0);
  relay = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${key}` };
    for (const name of ['host', 'origin'].filter((each) => headers[each])) {
      headers[name] = headers[name].replace(relayHost, new URL(listener.url).host);
    }
    const onward = request(`${listener.url}/mcp`, { method: incoming.method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  relayHost = `127.0.0.1:${relay.address().port}`;
});
afterAll(async () => {
  relay.close();
  await listener.close();
  await workspace.close();
});

const NEEDS_FIXTURE_TOOL = ['ServerRejectsUndeclaredCapability', 'MissingCapabilityHttp400'];
const NOT_OFFERED = ['Prompts', 'Resources', 'ResourcesTemplates'];

test.concurrent.for([
  ['server-initialize', '2025-11-25', []],
  ['ping', '2025-11-25', []],
  ['tools-list', '2025-11-25', []],
  ['tools-list', '2026-07-28', []],
  ['dns-rebinding-protection', '2026-07-28', []],
  ['http-header-validation', '2026-07-28', []],
  ['server-sse-multiple-streams', '2026-07-28', []],
  ['server-stateless', '2026-07-28', NEEDS_FIXTURE_TOOL],
  ['caching', '2026-07-28', NOT_OFFERED.map((kind) => `${kind}ListCachingHints`)],
])('conformance scenario %s, %s', async ([scenario, revision, inapplicable]) => {
  const args = ['--url', `http://${relayHost}/mcp`, '--scenario', scenario];
  const report = await new Promise((resolve) => {
    execFile(
      process.execPath,
      [SUITE, 'server', ...args, '--spec-version', revision],
      (_, stdout) => resolve(stdout),
    );
  });
  expect(report).toMatch(new RegExp(`Passed: [1-9]\\d*/\\d+, ${inapplicable.length} failed`));
  for (const check of inapplicable) expect(report).toContain(`  - ${check}: `);
});
