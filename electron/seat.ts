import type { ResultOf } from '../gateway/contract/catalog.ts';
import type { Connection } from '../gateway/contract/connection.ts';
import type { Notice } from '../gateway/contract/notice.ts';

export type Credentials = Parameters<Connection['login']>[0];
export type Seat = Awaited<ReturnType<typeof takeSeat>>;

/** One person's sign-in at the window. */
export async function takeSeat(
  connection: Connection,
  credentials: Credentials,
  listener?: (notice: Notice) => void,
) {
  const { token } = await connection.login(credentials);
  const whoAmI = () => connection.submit(token, { operation: 'user.current' });
  const { name } = (await whoAmI()).result as ResultOf<'user.current'>;
  const unsubscribe = listener && (await connection.subscribe(token, listener));
  return {
    name,
    token,
    connection,
    hasEnded: () =>
      whoAmI().then(
        () => false,
        () => true,
      ),
    async leave() {
      unsubscribe?.();
      await connection.submit(token, { operation: 'user.sign_out' });
    },
  };
}
