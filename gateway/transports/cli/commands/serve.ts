import { checkUnlocked } from '../../../contract/locks.ts';
import { listen } from '../../http/listener.ts';
import { interruption } from '../interruption.ts';
import { printJson, warn } from '../output.ts';
import type { GlobalOptions } from '../program.ts';
import { withSignIn } from '../sign-in.ts';

export function run(options: GlobalOptions & { port: number }): Promise<void> {
  return withSignIn({ ...options, share: true }, async ({ connection, client }) => {
    checkUnlocked((await client.call('workspace.status', {})).locks, 'listener');
    const listener = await listen(connection, options.port);
    const ended = Promise.race([interruption(), connection.lost]);
    printJson({ url: listener.url, pid: process.pid });
    if (connection.attached) warn('Another process owns this workspace; serving through it.');

    const error = await ended;
    await listener.close();
    if (error) throw error;
  });
}
