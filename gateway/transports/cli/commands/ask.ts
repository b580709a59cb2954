import type { Mode } from '../../../contract/operations/drawer.ts';
import { actionText, howToDecide } from '../action-text.ts';
import { interruption } from '../interruption.ts';
import { EXIT, print, printJson, warn } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { withSignIn } from '../sign-in.ts';
import { followTurn, turnPrinter } from '../turn.ts';

interface Options extends GlobalOptions {
  conversation?: string;
  model?: string;
  mode?: Mode;
  assistant?: string;
}

export function run(options: Options, kb: string, text: string): Promise<number> {
  const { conversation, model, mode, assistant, json } = options;
  return withSignIn(options, async (signedIn) => {
    const { connection, token, client } = signedIn;
    const opened = await client.call('drawer.open', { kb, conversation, model });
    const { session } = opened;
    void interruption()
      .then(() => client.submit('drawer.stop', { session }))
      .catch(() => {});

    const turn = await followTurn(signedIn, session, {
      start: () => client.call('drawer.ask', { session, text, mode, assistant }),
      show: json ? undefined : turnPrinter(),
    }).finally(() => client.call('session.close', { session }));
    const action = turn.action ? await connection.action(token, turn.action) : undefined;

    if (json) printJson({ ...opened, ...turn, action });
    else if (action) print(`\n${actionText(action)}`);
    if (action && !json) warn(`\n${howToDecide(action)}`);
    if (turn.error) warn(`sallyport: ${turn.error.message}`);
    if (!json) warn(`\nSession ${session}, of the conversation ${opened.conversation}.`);
    return turn.outcome === 'answered' || turn.outcome === 'parked' ? EXIT.done : EXIT.failed;
  });
}
