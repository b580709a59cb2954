import path from 'node:path';
import { realPathOutside } from '../../../app/workspace.ts';
import { answer, inline } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { replaceFile } from '../save-file.ts';
import { homeOf, withSignIn } from '../sign-in.ts';

export async function run(options: GlobalOptions & { out: string; hmac?: boolean }) {
  const fileNamed = (name: string) =>
    realPathOutside(homeOf(options), path.join(options.out, name));
  const [pemFile, hmacFile] = [fileNamed('public.pem'), fileNamed('hmac.key')];
  const { publicKey, fingerprint, hmacKey } = await withSignIn(options, ({ client }) =>
    client.call('keys.export', { hmac: options.hmac }),
  );
  await replaceFile(pemFile, publicKey);
  if (hmacKey) await replaceFile(hmacFile, `${hmacKey}\n`, { secret: true });

  const files = hmacKey ? [pemFile, hmacFile] : [pemFile];
  answer(options, { fingerprint, files }, () =>
    [
      ...files.map((file) => `Wrote ${inline(file)}`),
      `Fingerprint: ${fingerprint}`,
      ...(hmacKey ? ['Keep hmac.key secret: whoever can check an HMAC can also forge one.'] : []),
    ].join('\n'),
  );
}
