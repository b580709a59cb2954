import { isPending, type Action } from '../../../contract/action.ts';
import { catalog } from '../../../contract/catalog.ts';
import { SallyportError } from '../../../contract/errors.ts';
import type { Client } from '../../client.ts';
import { actionText, howToDecide } from '../action-text.ts';
import { approve, runToRest } from '../approve.ts';
import { callInput, resolveWorkflowPaths } from '../call-input.ts';
import { interruption } from '../interruption.ts';
import { answer, EXIT, warn } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { withSignIn } from '../sign-in.ts';

interface Options extends GlobalOptions {
  input?: string;
  inputFile?: string;
  yes?: boolean;
  dryRun?: boolean;
  reason?: string;
  idempotencyKey?: string;
}

/** Where this person may not approve, the card stays parked for somebody who may. */
async function approveIfAllowed(client: Client, card: Action): Promise<Action> {
  try {
    return await approve(client, card);
  } catch (error) {
    const code = error instanceof SallyportError && error.code;
    if (code !== 'self_approval' && code !== 'denied') throw error;
    warn(`Not approved: ${(error as SallyportError).message}`);
    return card;
  }
}

function isParked({ status }: Action): boolean {
  return status === 'awaiting_approval';
}

/** A job outlives this process, so leaving at Ctrl-C would let it run on, or again at the next start. */
function cancelOnInterruption(client: Client, submitted: Promise<Action>) {
  let cancelling: Promise<unknown> | undefined;
  void interruption().then(() => {
    warn('Cancelling…');
    // If it is over already, its own status says so.
    cancelling = submitted.then(({ id }) => client.submit('action.cancel', { id })).catch(() => {});
  });
  return () => cancelling;
}

export async function run(options: Options, operation: string): Promise<number> {
  const { dryRun, reason, idempotencyKey } = options;
  const input = await callInput(operation, options);
  const proposal = { operation, input, dryRun, reason, idempotencyKey };

  return withSignIn(options, async ({ connection, token, client }) => {
    if (operation === 'workflow.run') await resolveWorkflowPaths(client, input);
    const submitted = connection.submit(token, proposal);
    const isRead = catalog.get(operation)?.kind === 'read';
    const cancelling = isRead ? () => undefined : cancelOnInterruption(client, submitted);
    let action = await runToRest(client, await submitted);
    if (cancelling()) {
      await cancelling();
      if (isParked(action)) action = await connection.action(token, action.id);
    } else if (options.yes && isParked(action)) action = await approveIfAllowed(client, action);

    answer(options, action, () => actionText(action));
    if (isParked(action) && !options.json) warn(`\n${howToDecide(action)}`);
    // A rejection or a cancellation is what these operations were asked for.
    const asked = action.operation !== operation && /^(rejected|cancelled)$/.test(action.status);
    const done = action.status === 'executed' || isPending(action.status) || asked;
    return done ? EXIT.done : EXIT.failed;
  });
}
