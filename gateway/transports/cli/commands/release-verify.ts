import { checkRelease } from '../../../diagnostics/release-manifest.ts';
import { answer, EXIT, inline } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { aligned } from '../table.ts';

export async function run(options: GlobalOptions & { key: string }, folder: string) {
  const checks = await checkRelease(folder, options.key);
  const verified = checks.every(({ ok }) => ok);
  answer(options, { verified, checks }, () => {
    const lines = checks.map(({ name, ok, detail }) => [
      ok ? 'ok' : 'FAILED',
      inline(name),
      detail,
    ]);
    return `${aligned(lines)}\n\n${verified ? 'Verified.' : 'Not verified. Do not install it.'}`;
  });
  return verified ? EXIT.done : EXIT.failed;
}
