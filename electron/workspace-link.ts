import { ENTRIES } from '../gateway/app/entries.ts';
import type { GatewayOptions } from '../gateway/app/gateway.ts';
import { isWorkspace } from '../gateway/app/home.ts';
import type { RequestInput, WindowState } from '../gateway/contract/bridge.ts';
import type { Connection } from '../gateway/contract/connection.ts';
import { type ErrorBody, toErrorBody } from '../gateway/contract/errors.ts';
import { SAMPLE } from '../gateway/transports/sample-knowledgebase.ts';
import type { Credentials } from './seat.ts';

export interface WorkspacePlace {
  home: string;
  options: GatewayOptions & { env: NodeJS.ProcessEnv };
}

// Loaded only once the window is open, so that the page and the gateway start side by side.
const loadWorkspace = () => import('../gateway/app/workspace.ts');
const loadTransport = () => import('../gateway/transports/connect.ts');

/** The window's one connection to its workspace, opened when it is first needed. */
export function openWorkspaceLink({ home, options }: WorkspacePlace, onLost: () => void) {
  let opened: Promise<Connection> | undefined;
  let failure: ErrorBody | undefined;

  async function open() {
    try {
      const staying = { ...options, share: true, hostsListener: true };
      const connection = await (await loadTransport()).connect(home, staying);
      const mine = opened;
      void connection.lost.then(() => {
        if (opened !== mine) return;
        opened = undefined;
        onLost();
      });
      return connection;
    } catch (error) {
      opened = undefined;
      throw error;
    }
  }

  const connection = () => (opened ??= open());

  async function close() {
    const closing = opened?.catch(() => undefined);
    opened = undefined;
    await (await closing)?.close();
  }

  async function reopen() {
    failure = isWorkspace(home) ? await connection().then(() => undefined, toErrorBody) : undefined;
  }

  /** How things stand for someone not signed in. The gateway can open while they type. */
  async function standing(): Promise<Omit<WindowState, 'home'>> {
    if (failure) return { phase: 'unavailable', error: failure };
    if (isWorkspace(home)) return { phase: 'signed_out' };
    try {
      const { readLocks } = await loadWorkspace();
      return { phase: 'no_workspace', locks: readLocks(options.env) };
    } catch (error) {
      return { phase: 'unavailable', error: toErrorBody(error) };
    }
  }

  async function supplied() {
    const model = (await loadWorkspace()).suppliedModel(options.env);
    const cli = { command: options.node ?? 'node', args: [ENTRIES.cli] };
    return { cli, sample: SAMPLE, model };
  }

  async function create(setUp: RequestInput<'setUp'>) {
    return (await loadWorkspace()).createWorkspace(home, setUp, options);
  }

  async function readProfile(choice: RequestInput<'readProfile'>) {
    return (await (await import('../gateway/app/profiles.ts')).openProfile(choice)).profile;
  }

  async function restore(backup: string, credentials: Credentials) {
    await close();
    await (await loadWorkspace()).restoreWorkspace(home, backup, credentials, options);
    failure = undefined;
  }

  async function outsideWorkspace(file: string) {
    return (await loadWorkspace()).realPathOutside(home, file);
  }

  return {
    connection,
    reopen,
    close,
    standing,
    supplied,
    create,
    readProfile,
    restore,
    outsideWorkspace,
  };
}
