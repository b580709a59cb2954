import { signProfile } from '../../../app/profiles.ts';
import { readTextFile } from '../../../app/text-file.ts';
import { GATE_LIMITS } from '../../../contract/limits.ts';
import { profileFacts } from '../../../formats/describe-profile.ts';
import { answer, inline } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { aligned } from '../table.ts';
import { saveNewFile } from '../save-file.ts';

interface Options extends GlobalOptions {
  key: string;
  out: string;
  model?: string[];
}

export async function run(options: Options, source: string) {
  const key = await readTextFile(options.key, GATE_LIMITS.bodyBytes);
  const { signed, fingerprint } = await signProfile(source, key, options.model ?? []);
  await saveNewFile(options.out, `${JSON.stringify(signed, null, 2)}\n`);
  answer(options, { file: options.out, fingerprint, profile: signed.profile }, () =>
    [
      aligned(profileFacts(signed.profile).map((fact) => fact.map(inline))),
      '',
      `Wrote ${inline(options.out)}`,
      `Fingerprint: ${fingerprint}`,
      '  Whoever sets a machine up needs this, by another route than the profile.',
    ].join('\n'),
  );
}
