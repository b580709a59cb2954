import { randomBytes } from 'node:crypto';
import type { GatewayOptions } from '../../app/gateway.ts';
import { createWorkspace } from '../../app/workspace.ts';
import type { InputOf, OperationName, ResultOf } from '../../contract/catalog.ts';
import type { DrawerEvent } from '../../contract/operations/drawer.ts';
import type { Person } from '../../diagnostics/person.ts';
import { resultOf } from '../client.ts';
import { connect } from '../connect.ts';
import { approve, runToRest } from './approve.ts';
import { scratchOptions } from './scratch.ts';
import { signIn } from './sign-in.ts';
import { followTurn } from './turn.ts';

type Options = Pick<GatewayOptions, 'modelEntry'> & { show?: (event: DrawerEvent) => void };

/** Opens the workspace in `home`, for this process alone, and signs its admin in. */
export async function signInPerson(
  home: string,
  admin: { name: string; passphrase: string },
  { show, ...options }: GatewayOptions & Pick<Options, 'show'>,
) {
  const signedIn = await signIn(await connect(home, { share: false, ...options }), admin);
  const { client, connection, token } = signedIn;

  const person: Person = {
    async run<Name extends OperationName>(name: Name, input: InputOf<Name>) {
      const action = await runToRest(client, await client.submit(name, input));
      return resultOf(
        action.status === 'awaiting_approval' ? await approve(client, action) : action,
      ) as ResultOf<Name>;
    },
    approve: async (id) => approve(client, await connection.action(token, id)),
    settled: async (id) => runToRest(client, await connection.action(token, id)),
    follow: (session, start) => followTurn(signedIn, session, { start, show }),
  };
  return { person, connection };
}

/** Makes a workspace in `home`, with one model and the agent on, and signs its admin in. */
export async function openScratchPerson(
  home: string,
  modelFile: string,
  { show, modelEntry }: Options = {},
) {
  const admin = { name: 'Evaluation', passphrase: randomBytes(16).toString('hex') };
  const options = scratchOptions();
  await createWorkspace(home, { admin, preset: 'solo' }, options);
  const { person, connection } = await signInPerson(home, admin, { ...options, modelEntry, show });
  try {
    await person.run('model.add', { path: modelFile });
    await person.run('agent.enable', {});
  } catch (error) {
    await connection.close();
    throw error;
  }
  return { person, close: () => connection.close() };
}
