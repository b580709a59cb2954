import dgram from 'node:dgram';
import dns from 'node:dns/promises';
import { once } from 'node:events';
import net from 'node:net';
import { SallyportError } from '../contract/errors.ts';

/** Loopback, under a spelling that the guard does not allow. */
const OTHER_SPELLING = '::ffff:127.0.0.1';

async function listening(host: string) {
  const server = net.createServer((socket) => socket.destroy());
  await once(server.listen(0, host), 'listening');
  return server;
}

/** With no guard, none of these sends a query or reaches anything but a server of its own. */
const ATTEMPTS: Record<string, () => Promise<unknown>> = {
  async 'a connection'() {
    await using server = await listening('127.0.0.1');
    const socket = net.connect((server.address() as net.AddressInfo).port, OTHER_SPELLING);
    await once(socket, 'connect').finally(() => socket.destroy());
  },
  'a listener': async () => (await listening(OTHER_SPELLING)).close(),
  async 'a UDP socket'() {
    await using socket = dgram.createSocket('udp4');
    await once(socket.bind(0, '127.0.0.1'), 'listening');
  },
  'a name look-up': async () => dns.lookup(OTHER_SPELLING),
  'a DNS query': async () => dns.reverse('not an address'),
};

/** Tries each way out from this process, and says which of them the guard refused. */
export async function tryTheGuard() {
  const refused: string[] = [];
  for (const [way, attempt] of Object.entries(ATTEMPTS)) {
    await attempt().catch((error) => error instanceof SallyportError && refused.push(way));
  }
  return { refused, open: Object.keys(ATTEMPTS).filter((way) => !refused.includes(way)) };
}
