import { randomBytes } from 'node:crypto';
import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { GatewayOptions } from '../../app/gateway.ts';
import { createWorkspace } from '../../app/workspace.ts';
import type { Connection } from '../../contract/connection.ts';
import type { Person } from '../person.ts';

export interface Scratch {
  home: string;
  admin: { name: string; passphrase: string };
}

/** Opens the workspace, with its admin signed in. */
export type SignIn = (
  home: string,
  admin: Scratch['admin'],
  options: GatewayOptions,
) => Promise<{ person: Person; connection: Connection }>;

/** It holds nothing real and nothing can attach to it, so it needs no lock and no slow passphrase. */
export const SCRATCH_OPTIONS = { locks: {}, scryptCost: 16 };
export const KB = 'Drill';

export async function makeScratch(folder: string): Promise<Scratch> {
  const home = path.join(folder, 'home');
  const admin = { name: 'Doctor', passphrase: randomBytes(16).toString('hex') };
  await createWorkspace(home, { admin }, SCRATCH_OPTIONS);
  return { home, admin };
}

export async function inScratch<Result>(
  { home, admin }: Scratch,
  signIn: SignIn,
  work: (person: Person, connection: Connection) => Promise<Result>,
): Promise<Result> {
  const { person, connection } = await signIn(home, admin, SCRATCH_OPTIONS);
  return work(person, connection).finally(() => connection.close());
}

/** One object of the type `Tally`, whose `Marks` end in a bar. */
export async function addTally(person: Person, folder: string): Promise<void> {
  const file = path.join(folder, 'Tally.csv');
  await mkdir(folder, { recursive: true });
  await writeFile(file, 'Id,Marks\n1,start;|\n');
  await person.run('kb.create', { name: KB });
  await person.run('source.import', { kb: KB, path: file });
}
