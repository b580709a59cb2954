import { randomBytes, type KeyObject } from 'node:crypto';
import { GATE_LIMITS } from '../../contract/limits.ts';
import { sha256Hex } from '../../formats/crypto.node.ts';
import type { Clock } from '../clock.ts';

export interface SignIn {
  /** The token's hash. */
  id: string;
  userId: string;
  /** The user's own key, which is unwrapped only while they are signed in. */
  signingKey: KeyObject;
  usedMs: number;
}

export const TOKEN_PREFIX = 'spt_';

export type SignIns = ReturnType<typeof createSignIns>;

/** Tokens live in memory alone, so a restart ends them all. */
export function createSignIns(clock: Clock) {
  const active = new Map<string, SignIn>();
  const isIdle = (signIn: SignIn) => clock.now() - signIn.usedMs > GATE_LIMITS.tokenIdleMs;

  function end(matches: (signIn: SignIn) => boolean): void {
    for (const signIn of active.values()) if (matches(signIn)) active.delete(signIn.id);
  }

  return {
    end,
    endIdle: () => end(isIdle),
    get: (id: string) => active.get(id),
    start(userId: string, signingKey: KeyObject): string {
      const token = TOKEN_PREFIX + randomBytes(32).toString('base64url');
      const id = sha256Hex(token);
      active.set(id, { id, userId, signingKey, usedMs: clock.now() });
      return token;
    },
    use(token: string): SignIn | undefined {
      const signIn = active.get(sha256Hex(token));
      if (!signIn || isIdle(signIn)) return undefined;
      signIn.usedMs = clock.now();
      return signIn;
    },
  };
}
