import { randomBytes } from 'node:crypto';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Scratch } from '../analysis/replay/stage.ts';
import type { Connection } from '../contract/connection.ts';
import { openGateway, type GatewayOptions } from './gateway.ts';
import { createWorkspace } from './workspace.ts';

/** Its passphrases are random and it holds nothing, so stretching them would only cost time. */
const SCRYPT_COST = 16;

/** A workspace in a temporary folder, which is deleted when it is closed. */
export async function openScratch(
  given: Pick<GatewayOptions, 'node' | 'catalog'>,
): Promise<Scratch> {
  const folder = await realpath(await mkdtemp(path.join(tmpdir(), 'sallyport-replay-')));
  const home = path.join(folder, 'home');
  const options = { ...given, env: {}, locks: {}, scryptCost: SCRYPT_COST };
  const person = (name: string) => ({ name, passphrase: randomBytes(24).toString('hex') });
  const people = { admin: person('admin'), approver: person('approver') };
  let connection: Connection | undefined;
  async function close(): Promise<void> {
    await connection?.close();
    await rm(folder, { recursive: true, force: true });
  }
  try {
    await createWorkspace(home, people, options);
    connection = openGateway(home, options);
    const { token: admin } = await connection.login(people.admin);
    const { token: approver } = await connection.login(people.approver);
    return { connection, admin, approver, files: path.join(folder, 'files'), close };
  } catch (error) {
    await close();
    throw error;
  }
}
