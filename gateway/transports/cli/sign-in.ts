import path from 'node:path';
import { defaultHome } from '../../app/home.ts';
import { SallyportError } from '../../contract/errors.ts';
import { createClient, type Client } from '../client.ts';
import { connect, type WorkspaceConnection } from '../connect.ts';
import type { GlobalOptions } from './program.ts';
import { readSecret } from './secret.ts';

export interface SignedIn {
  connection: WorkspaceConnection;
  token: string;
  client: Client;
}

export function homeOf({ home }: GlobalOptions): string {
  if (home === '') throw new SallyportError('invalid_input', '--home is empty. Name a folder.');
  return path.resolve(home ?? defaultHome(process.env));
}

export async function credentialsOf({ user, passphraseFile }: GlobalOptions) {
  if (!user) throw new SallyportError('invalid_input', 'Say who is signing in, with --user NAME.');
  const passphrase = await readSecret({ label: `Passphrase for ${user}`, file: passphraseFile });
  return { name: user, passphrase };
}

export async function signIn(
  connection: WorkspaceConnection,
  credentials: { name: string; passphrase: string },
): Promise<SignedIn> {
  const { token } = await connection.login(credentials);
  return { connection, token, client: createClient(connection, token) };
}

/** Signs in as `--user`, runs `work`, and lets go of the workspace whatever happens. */
export async function withSignIn<T>(
  options: GlobalOptions & { share?: boolean },
  work: (signedIn: SignedIn) => Promise<T>,
): Promise<T> {
  // Asked for first, so that the workspace is not held while somebody types.
  const credentials = await credentialsOf(options);
  const connection = await connect(homeOf(options), { share: options.share ?? false });
  let signedIn: SignedIn | undefined;
  try {
    signedIn = await signIn(connection, credentials);
    return await work(signedIn);
  } finally {
    // The token would outlive this command in the other process. It may have ended already.
    if (connection.attached) await signedIn?.client.submit('user.sign_out', {}).catch(() => {});
    await connection.close();
  }
}
