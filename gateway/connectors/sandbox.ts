import { existsSync, realpathSync } from 'node:fs';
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

export function createSandbox({ home, node, env }: Host, writableFolders: () => string[]) {
  let works = false;

  function options(
    { readable, writable }: Pick<Launch, 'readable' | 'writable'>,
    workingFolder?: string,
  ): string[] {
    return [
      '--clearenv',
      ...['--setenv', 'PATH', `${path.dirname(node)}:/usr/local/bin:/usr/bin:/bin`],
      ...['--setenv', 'LANG', env.LANG ?? 'C.UTF-8'],
      ...confinement(home, { readable: [node, ...readable], writable, workingFolder }),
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

  /** A server that could change these would be running outside its sandbox at the next start. */
  function checkHoldsNoProgram(folder: string): void {
    const searched = `${env.PATH ?? ''}:/usr:/bin:/lib:/etc`
      .split(':')
      .filter((at) => path.isAbsolute(at));
    const programs = [node, path.resolve(import.meta.dirname, '../..'), ...searched];
    const real = programs.filter((at) => existsSync(at)).map((at) => realpathSync(at));
    const overlap = real.find((at) => isWithin(folder, at) || isWithin(at, folder));
    if (overlap === undefined) return;
    const message = `${folder} cannot be writable: it overlaps ${overlap}, which holds programs.`;
    throw new SallyportError('invalid_input', message);
  }

  function checkGrants({ readable, writable }: Pick<Launch, 'readable' | 'writable'>): void {
    writable.forEach(checkHoldsNoProgram);
    // Whoever may write the outer folder could swap the inner one for a link, after it is checked.
    for (const outer of [...writableFolders(), ...writable]) {
      const inner = [...readable, ...writable].find((at) => at !== outer && isWithin(outer, at));
      if (inner === undefined) continue;
      const message = `${inner} lies inside ${outer}, which a connector may write. Grant them apart.`;
      throw new SallyportError('invalid_input', message);
    }
  }

  /** `bundle` is a folder that becomes its working one, read-only. */
  async function commandFor(launch: Omit<Launch, 'timeoutSeconds'>, bundle?: string) {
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
    checkGrants(launch);
    const confined = bundle
      ? [...options(launch, '/extension'), '--ro-bind', bundle, '/extension']
      : options(launch);
    // Bubblewrap sets PWD after it has cleared the environment.
    const args = [...confined, '--', 'env', '-u', 'PWD', ...launch.command];
    return { command: 'bwrap', args, env: { PATH: env.PATH ?? '/usr/bin:/bin' } };
  }

  return { isAvailable, grantable, checkGrants, commandFor };
}
