// The same echo tool, a stdio MCP server, behind Sallyport and behind `mcp-proxy`. Ours has gate,
// sandbox, pin check, release and durable audit on. The peer has none, and its best setting counts.
import { workspaceForCli } from '../support/cli.ts';
import { authorityFilter } from './mcp/authority-filter.ts';
import { callersOf } from './mcp/callers.ts';
import { addEcho, startProxy } from './mcp/sides.ts';
import type { BenchRow } from './run.ts';

const ROUNDS = 7;
const CALLS = 320;
const WARM_UP_CALLS = 3200;
const CALLERS = 16;
const REVISIONS = { '2026-07-28': { pin: '2026-07-28' }, '2025-11-25': 'legacy' };
const CLIENTS = { light: 'a light client', official: 'the official client' };
const PEER_SETTINGS = [['--no-eventStore'], ['--no-eventStore', '--stateless']];

async function repeat(call, count, callers) {
  const caller = async () => {
    for (let n = 0; n < count / callers; n += 1) await call();
  };
  await Promise.all(Array.from({ length: callers }, caller));
}

/** Our median milliseconds a call, and the best peer's. They take turns, so noise falls on all. */
async function msPerCall(calls, callers) {
  const times = calls.map(() => []);
  for (let round = 0; round < ROUNDS; round += 1) {
    for (const [at, call] of calls.entries()) {
      const startMs = performance.now();
      await repeat(call, CALLS, callers);
      times[at].push((performance.now() - startMs) / CALLS);
    }
  }
  const [ours, ...peers] = times.map((each) => each.toSorted((a, b) => a - b)[ROUNDS >> 1]);
  return [ours, Math.min(...peers)];
}

function row(name, ours, peer, unit, ratio): BenchRow {
  return { name, ours, peer, unit, ratio, target: 'at least 2x mcp-proxy', met: ratio >= 2 };
}

async function compare(name, calls): Promise<BenchRow[]> {
  for (const call of calls) await repeat(call, WARM_UP_CALLS, CALLERS);
  const [ours, peer] = await msPerCall(calls, 1);
  const [ourRate, peerRate] = (await msPerCall(calls, CALLERS)).map((ms) => 1000 / ms);
  return [
    row(`${name}: latency`, ours, peer, 'ms', peer / ours),
    row(`${name}: ${CALLERS} callers`, ourRate, peerRate, 'calls/s', ourRate / peerRate),
  ];
}

export async function run(): Promise<BenchRow[]> {
  const rows = authorityFilter();
  await using stack = new AsyncDisposableStack();
  let echo;
  const workspace = await workspaceForCli({}, async (open) => (echo = await addEcho(open)));
  stack.defer(() => workspace.close());
  const starts = [
    async () => ({ ...echo, ...(await workspace.serve()) }),
    ...PEER_SETTINGS.map((settings) => () => startProxy(settings)),
  ];
  const sides = [];
  for (const start of starts) sides.push(stack.adopt(await start(), (side) => side.stop()));

  for (const [revision, mode] of Object.entries(REVISIONS)) {
    const callers = await Promise.all(sides.map((side) => callersOf(side, mode)));
    for (const [client, label] of Object.entries(CLIENTS)) {
      const calls = callers.map((each) => each[client]);
      rows.push(...(await compare(`Echo, MCP ${revision}, ${label}`, calls)));
    }
    await Promise.all(callers.map(({ close }) => close()));
  }
  return rows;
}
