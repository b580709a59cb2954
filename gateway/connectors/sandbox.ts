import { existsSync } from 'node:fs';
import path from 'node:path';
import { SallyportError } from '../contract/errors.ts';
import type { Launch } from '../contract/operations/connectors.ts';
import { isWithin, realPathOutside } from '../kernel/gate/paths.ts';
import { canRunConfined, confinement, type Environment } from '../kernel/isolation/bubblewrap.ts';

export interface Host {
  home: string;
  node: string;
  env: Environment;
}

/** They hold other processes, devices and the sockets of the system's services. */
const NEVER_GRANTED = ['/proc', '/sys', '/dev', '/run'];

export type Sandbox = ReturnType<typeof createSandbox>;

export function createSandbox({ home, node, env }: Host) {
  let works = false;

  function options({ readable, writable }: Pick<Launch, 'readable' | 'writable'>): string[] {
    return [
      '--clearenv',
      ...['--setenv', 'PATH', `${path.dirname(node)}:/usr/local/bin:/usr/bin:/bin`],
      ...['--setenv', 'LANG', env.LANG ?? 'C.UTF-8'],
      ...confinement(home, { readable: [node, ...readable], writable }),
    ];
  }

  /** A failed probe is made again, so installing bubblewrap needs no restart. */
  async function isAvailable(): Promise<boolean> {
    works ||= await canRunConfined([...options({ readable: [], writable: [] }), '--', node], env);
    return works;
  }

  /** Where a path that is to be granted really leads. */
  function grantable(file: string): string {
    const refuse = (why: string) => new SallyportError('invalid_input', `${file} ${why}.`);
    if (!path.isAbsolute(file)) throw refuse('is not a whole path');
    const real = realPathOutside(home, file);
    if (NEVER_GRANTED.some((folder) => isWithin(folder, real))) throw refuse('cannot be granted');
    if (!existsSync(real)) throw refuse('does not exist');
    return real;
  }

  /** `bundle` is a folder that becomes its working one, read-only. */
  async function commandFor(launch: Launch, bundle?: string) {
    if (!(await isAvailable())) {
      const message =
        'Connectors run only in a sandbox, and this machine has none that works. ' +
        'On Linux, install bubblewrap and allow unprivileged user namespaces.';
      throw new SallyportError('connector_unavailable', message);
    }
    for (const file of [...launch.readable, ...launch.writable]) {
      if (grantable(file) === file) continue;
      const message = `${file} now leads somewhere else. Remove the connector and add it again.`;
      throw new SallyportError('connector_unavailable', message);
    }
    const own = bundle ? ['--ro-bind', bundle, '/extension', '--chdir', '/extension'] : [];
    const args = [...options(launch), ...own, '--', ...launch.command];
    return { command: 'bwrap', args, env: { PATH: env.PATH ?? '/usr/bin:/bin' } };
  }

  return { isAvailable, grantable, commandFor };
}
