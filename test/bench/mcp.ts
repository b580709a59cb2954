// The way in only. Ours answers `session_current` with gate, release and durable audit on; the peer
// relays to an echo tool on stdio. A built-in tool makes no such second hop.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { ROOT } from '../../scripts/setup/checkout.js';
import { workspaceForCli } from '../support/cli.ts';
import type { BenchRow } from './run.ts';

const ROUNDS = 5;
const CALLS = 320;
const CALLERS = 16;
const REVISIONS = { '2026-07-28': { pin: '2026-07-28' }, '2025-11-25': 'legacy' };

async function startProxy() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const options = ['--host', '127.0.0.1', '--port', port, '--server', 'stream', '--no-eventStore'];
  const echo = [process.execPath, path.join(import.meta.dirname, 'mcp/echo-server.ts')];
  const proxy = path.join(ROOT, 'node_modules/.bin/mcp-proxy');
  const child = spawn(process.execPath, [proxy, ...options, '--', ...echo], { stdio: 'ignore' });
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/ping`).catch(() => false))) {
    assert.equal(child.exitCode, null, 'mcp-proxy did not start');
    await sleep(100);
  }
  return { url, stop: () => child.kill() };
}

async function callerOf(url, mode, call, headers = {}) {
  const client = new Client({ name: 'bench', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(
    new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit: { headers } }),
  );
  async function repeat(count) {
    for (let n = 0; n < count; n += 1) assert.ok(!(await client.callTool(call)).isError);
  }
  return { repeat, close: () => client.close() };
}

/** Each side's median milliseconds a call. They take turns, so that noise falls on both. */
async function msPerCall(sides, callers) {
  const times = sides.map(() => []);
  for (let round = 0; round <= ROUNDS; round += 1) {
    for (const [at, { repeat }] of sides.entries()) {
      const startMs = performance.now();
      await Promise.all(Array.from({ length: callers }, () => repeat(CALLS / callers)));
      if (round > 0) times[at].push((performance.now() - startMs) / CALLS);
    }
  }
  return times.map((each) => each.toSorted((a, b) => a - b)[ROUNDS >> 1]);
}

function row(name, ours, peer, unit, ratio): BenchRow {
  return { name, ours, peer, unit, ratio, target: 'at least 2x mcp-proxy', met: ratio >= 2 };
}

export async function run(): Promise<BenchRow[]> {
  let key;
  const workspace = await workspaceForCli({}, async (open) => {
    await open.run('kb.create', { name: 'Shop' });
    ({ key } = await open.agent('Shop'));
  });
  const [server, proxy] = await Promise.all([workspace.serve(), startProxy()]);
  const rows = [];
  try {
    for (const [revision, mode] of Object.entries(REVISIONS)) {
      const bearer = { authorization: `Bearer ${key}` };
      const sides = [
        await callerOf(server.url, mode, { name: 'session_current', arguments: {} }, bearer),
        await callerOf(proxy.url, mode, { name: 'echo', arguments: { text: 'hello' } }),
      ];
      const name = `MCP ${revision}, a built-in tool against a relayed echo`;
      const [ours, peer] = await msPerCall(sides, 1);
      rows.push(row(`${name}: latency`, ours, peer, 'ms', peer / ours));
      const [ourRate, peerRate] = (await msPerCall(sides, CALLERS)).map((ms) => 1000 / ms);
      rows.push(
        row(`${name}: ${CALLERS} callers`, ourRate, peerRate, 'calls/s', ourRate / peerRate),
      );
      await Promise.all(sides.map(({ close }) => close()));
    }
  } finally {
    proxy.stop();
    await server.stop();
    await workspace.close();
  }
  return rows;
}
