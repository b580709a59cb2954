import { listText } from '../check-text.ts';
import { EXIT, print, printJson, warn } from '../output.ts';
import { saveNewFile } from '../save-file.ts';
import type { GlobalOptions } from '../program.ts';
import { withSignIn } from '../sign-in.ts';

interface Options extends GlobalOptions {
  days?: number;
  out?: string;
}

export async function run(options: Options): Promise<number> {
  const { days, out, json } = options;
  const result = await withSignIn(options, ({ client }) => client.call('policy.draft', { days }));
  const text = JSON.stringify(result.draft, null, 2);
  if (out !== undefined) await saveNewFile(out, `${text}\n`);
  if (json) printJson(result);
  else if (out === undefined) print(text);

  const changes = result.diff.map(({ subject, after }) => `${subject}: ${after ?? 'removed'}`);
  const summary = `Drafted from ${result.calls} calls. Nothing has changed: policy.set makes a card.`;
  warn([...listText('It would change:', changes), ...result.notes, summary].join('\n'));
  return result.notes.length === 0 ? EXIT.done : EXIT.failed;
}
