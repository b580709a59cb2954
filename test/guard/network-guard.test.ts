import { execFile } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import build from '../../electron.vite.config.ts';

const GUARD = new URL('../../gateway/guard/network-guard.ts', import.meta.url).href;
// The guard allows 127.0.0.1 alone, so this test's own server here stands in for the outside.
const OUTSIDE = '127.0.0.2';
const servers = [OUTSIDE, '127.0.0.1'].map(() => createServer((_, response) => response.end()));
const udp = createSocket('udp4');
let reached = 0;
let ports;

beforeAll(async () => {
  servers[0].on('connection', () => reached++);
  udp.on('message', () => reached++).bind(0, '127.0.0.1');
  await Promise.all([
    once(udp, 'listening'),
    once(servers[0].listen(0, OUTSIDE), 'listening'),
    once(servers[1].listen(0, '127.0.0.1'), 'listening'),
  ]);
  const [outside, inside, datagrams] = [...servers, udp].map((each) => each.address().port);
  ports = JSON.stringify({ host: OUTSIDE, port: outside, inside, datagrams });
});
afterAll(() => [...servers, udp].forEach((each) => each.close()));

const ATTEMPTS = `
  import { createSocket } from 'node:dgram';
  import { lookup, Resolver } from 'node:dns/promises';
  import { once } from 'node:events';
  import { get } from 'node:http';
  import { connect, createServer } from 'node:net';
  const { host, port, inside, datagrams } = JSON.parse(process.argv[1]);
  const resolver = new Resolver({ timeout: 20, tries: 1 });
  resolver.setServers(['127.0.0.1:' + datagrams]);
  const attempts = {
    connect: () => once(connect(port, host), 'connect'),
    get: () => once(get({ host, port }), 'response'),
    fetch: () => fetch('http://' + host + ':' + port),
    listen: () => once(createServer().listen(0, host), 'listening'),
    lookup: () => lookup(host),
    resolve: () => resolver.resolve4('a.test'),
    udp: () => new Promise((sent) => createSocket('udp4').send('x', datagrams, '127.0.0.1', sent)),
    loopback: () => fetch('http://127.0.0.1:' + inside),
  };
  const refused = [];
  for (const [name, attempt] of Object.entries(attempts)) {
    try { await attempt(); } catch (error) {
      if ((error.cause ?? error).code === 'denied') refused.push(name);
    }
  }
  console.log(refused.join(' '));
  process.exit();
`;

async function refusedWith(...flags) {
  const args = [...flags, '--input-type=module', '--eval', ATTEMPTS, ports];
  return (await promisify(execFile)(process.execPath, args)).stdout.trim();
}

// Only Linux answers on all of 127.0.0.0/8.
test.runIf(process.platform === 'linux')(
  'all but loopback is refused before it leaves',
  async () => {
    expect(await refusedWith('--import', GUARD)).toBe(
      'connect get fetch listen lookup resolve udp',
    );
    expect(reached).toBe(0);

    expect(await refusedWith()).toBe('');
    expect(reached).toBeGreaterThanOrEqual(4);
  },
);

test('every program that the build makes imports the guard first', () => {
  const entries = Object.values(build.main.build.rolldownOptions.input);
  expect(entries).toContain('electron/main.ts');
  for (const entry of entries) {
    const [first] = readFileSync(entry, 'utf8').match(/^import .*/m);
    expect(first, entry).toMatch(/guard\/network-guard\.ts';$/);
  }
});
