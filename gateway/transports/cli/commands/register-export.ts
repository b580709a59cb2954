import { realPathOutside } from '../../../app/workspace.ts';
import { answer, inline } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { saveNewFile } from '../save-file.ts';
import { homeOf, withSignIn } from '../sign-in.ts';

interface Options extends GlobalOptions {
  out: string;
  manifests?: boolean;
  passages?: boolean;
}

export async function run(options: Options, session: string) {
  const { manifests, passages } = options;
  const file = realPathOutside(homeOf(options), options.out);
  const register = await withSignIn(options, ({ client }) =>
    client.call('register.export', { session, manifests, passages }),
  );
  await saveNewFile(file, `${JSON.stringify(register, null, 2)}\n`);
  answer(options, { file }, () => `Wrote ${inline(file)}`);
}
