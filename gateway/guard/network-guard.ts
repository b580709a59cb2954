// Every process of the app imports this first. It backs the linter's ban on network modules against
// a dependency that tries anyway. It is no boundary against hostile code, or against native addons.
import dgram from 'node:dgram';
import dns from 'node:dns';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import { SallyportError } from '../contract/errors.ts';

const LOOPBACK: unknown[] = ['127.0.0.1', '::1', 'localhost'];

interface Address {
  host?: unknown;
  path?: unknown;
}

/** Node takes options, a path, or a port and a host, and passes its own calls on in an array. */
function addressIn([first, second]: unknown[]): Address {
  if (Array.isArray(first)) return addressIn(first);
  if (typeof first === 'object' && first !== null) return first;
  if (typeof first === 'string' && Number.isNaN(Number(first))) return { path: first };
  return { host: typeof second === 'string' ? second : undefined };
}

function restrict(owner: object, method: string, allows: (args: unknown[]) => boolean): void {
  const original = Reflect.get(owner, method) as (...args: unknown[]) => unknown;
  function guarded(this: unknown, ...args: unknown[]): unknown {
    if (allows(args)) return original.apply(this, args);
    throw new SallyportError('denied', `Sallyport never uses the network: ${method} was refused.`);
  }
  Reflect.set(owner, method, guarded);
}

function isLocal(args: unknown[], defaultHost: string): boolean {
  const { host, path } = addressIn(args);
  return Boolean(path) || LOOPBACK.includes(host || defaultHost);
}

// TLS, HTTP and fetch all come down to these two.
restrict(net.Socket.prototype, 'connect', (args) => isLocal(args, 'localhost'));
restrict(net.Server.prototype, 'listen', (args) => isLocal(args, 'every interface'));
for (const method of ['bind', 'connect', 'send']) {
  restrict(dgram.Socket.prototype, method, () => false);
}
for (const api of [dns, dns.promises]) {
  restrict(api, 'lookup', ([name]) => LOOPBACK.includes(name));
  for (const owner of [api, api.Resolver.prototype]) {
    const queries = Object.keys(owner).filter((key) =>
      /^(resolve|reverse|lookupService)/.test(key),
    );
    for (const method of queries) restrict(owner, method, () => false);
  }
}
syncBuiltinESMExports();
