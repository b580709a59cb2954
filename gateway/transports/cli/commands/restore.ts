import path from 'node:path';
import { restoreWorkspace } from '../../../app/workspace.ts';
import { answer } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { credentialsOf, homeOf } from '../sign-in.ts';

export async function run(options: GlobalOptions, backupFolder: string): Promise<void> {
  const home = homeOf(options);
  const backup = path.resolve(backupFolder);
  const { replaced } = await restoreWorkspace(home, backup, await credentialsOf(options));
  answer(options, { home, backup, replaced, stopped: true }, () =>
    [
      `Restored ${backup} to ${home}.${replaced ? ` What it replaced is kept in ${replaced}.` : ''}`,
      'It is stopped, every key is revoked, and unfinished actions wait for manual review.',
      'When you have looked them over: sallyport call emergency.lift --user NAME --yes',
    ].join('\n'),
  );
}
