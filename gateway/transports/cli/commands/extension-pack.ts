import { packExtension } from '../../../app/extension-tools.ts';
import { GATE_LIMITS } from '../../../contract/limits.ts';
import { answer, inline } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { replaceFile, saveNewFile } from '../save-file.ts';
import { readTextFile } from '../../../app/text-file.ts';

export async function run(options: GlobalOptions & { key: string; out?: string }, folder: string) {
  const key = await readTextFile(options.key, GATE_LIMITS.bodyBytes);
  const { bundle, name, files, fingerprint } = await packExtension(folder, key);
  const file = options.out ?? `${name}.sallyext`;
  // Packing again replaces the bundle, and never a file of another kind, such as the key.
  await (file.endsWith('.sallyext') ? replaceFile : saveNewFile)(file, bundle);
  answer(
    options,
    { file, files, fingerprint },
    () => `Wrote ${inline(file)}\nFingerprint: ${fingerprint}`,
  );
}
