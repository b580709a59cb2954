import { randomBytes } from 'node:crypto';
import { createWorkspace } from '../../../app/workspace.ts';
import type { Action } from '../../../contract/action.ts';
import type { InputOf, OperationName } from '../../../contract/catalog.ts';
import { fromRefusal, SallyportError } from '../../../contract/errors.ts';
import { resultOf } from '../../client.ts';
import { connect } from '../../connect.ts';
import { SAMPLE } from '../../sample-knowledgebase.ts';
import { actionText } from '../action-text.ts';
import { approve } from '../approve.ts';
import { inline } from '../output.ts';
import { scratchOptions } from '../scratch.ts';
import { signIn, type SignedIn } from '../sign-in.ts';
import { table } from '../table.ts';
import { followTurn } from '../turn.ts';
import { audit } from './audit.ts';
import type { Narrator } from './narrator.ts';

const { kb } = SAMPLE;
const [WANTED, UNWANTED] = SAMPLE.requests;
/** The type that the wanted request changes. */
const TYPE = 'Vessels';

interface Demo extends SignedIn {
  tell: Narrator;
}

/** Every step is the real one, and the demo fails where a step does not do what it says. */
export async function mainJob(home: string, modelFile: string, tell: Narrator) {
  const admin = { name: 'Demo', passphrase: randomBytes(16).toString('hex') };
  const options = scratchOptions();
  async function start(): Promise<Demo> {
    return { tell, ...(await signIn(await connect(home, { share: false, ...options }), admin)) };
  }

  tell.say('Sallyport, on a scratch workspace. This demo plays the person; the model is real.');
  tell.step('Make a workspace, choose a model and switch the agent on');
  await createWorkspace(home, { admin, preset: 'solo' }, options);
  let demo = await start();
  try {
    await change(demo, 'model.add', { path: modelFile });
    await change(demo, 'agent.enable', {});

    tell.step('Import a folder of CSV files about a fictional ferry company');
    await demo.client.call('kb.create', { name: kb });
    await change(demo, 'source.import', { kb, path: SAMPLE.folder });
    const before = await showTable(demo);

    tell.step('Ask the model for a change. The gate parks it, and the person rejects it');
    const { session, model } = await demo.client.call('drawer.open', { kb });
    const rejected = await reject(demo, session, await ask(demo, session, UNWANTED));

    tell.step('Ask for another change');
    const card = await ask(demo, session, WANTED);

    tell.step('Restart. The card still waits, and the table is as it was');
    await demo.connection.close();
    demo = await start();
    const { actions } = await demo.client.call('approval.list', {});
    check(actions[0]?.digest === card.digest, 'The card did not survive the restart.');
    tell.show(`Waiting: ${inline(card.manifest?.description)}`);
    check((await showTable(demo)) === before, 'The table changed before anybody approved.');

    tell.step('Approve it. The frozen call runs once');
    const approved = await approveAndShow(demo, card);
    check((await showTable(demo)) !== before, `The model's card did not change ${TYPE}, as asked.`);

    const evidence = await audit(demo.client, session, admin.name, tell);
    tell.say('\nThat was the whole job. To start on your own data: sallyport init --admin NAME');
    return { model, session, rejected, approved, ...evidence };
  } finally {
    await demo.connection.close();
  }
}

function check(holds: boolean, otherwise: string): void {
  if (!holds) throw new SallyportError('conflict', otherwise);
}

async function approveAndShow({ client, tell }: Demo, card: Action): Promise<Action> {
  const action = card.status === 'awaiting_approval' ? await approve(client, card) : card;
  resultOf(action);
  tell.show(`Approved by ${action.decidedBy}: ${inline(action.manifest?.description)}`);
  return action;
}

async function change<Name extends OperationName>(demo: Demo, name: Name, input: InputOf<Name>) {
  await approveAndShow(demo, await demo.client.settle(await demo.client.submit(name, input)));
}

async function showTable({ client, tell }: Demo): Promise<string> {
  const { rows } = await client.call('ontology.query', { kb, type: TYPE, limit: 3 });
  const text = table(rows);
  tell.show(`\n${text}`);
  return text;
}

async function ask(demo: Demo, session: string, text: string): Promise<Action> {
  const { connection, token, client, tell } = demo;
  tell.say(`you> ${text}`);
  const start = () => client.call('drawer.ask', { session, text });
  const { action, error } = await followTurn(demo, session, { start, show: tell.turn });
  if (error) throw fromRefusal({ error });
  if (!action)
    throw new SallyportError('conflict', 'The model proposed nothing. Try a larger one.');
  const card = await connection.action(token, action);
  tell.show(`\n${actionText(card)}`);
  return card;
}

async function reject(demo: Demo, session: string, { id }: Action): Promise<Action> {
  const { connection, token, client, tell } = demo;
  const reason = 'The accounts team relies on that name.';
  tell.say(`\nRejected, with the reason: ${reason}`);
  const start = () => client.submit('approval.reject', { id, reason });
  const { action } = await followTurn(demo, session, { start, show: tell.turn });
  // A model may answer a rejection with another card.
  if (action) await client.submit('action.cancel', { id: action });
  return connection.action(token, id);
}
