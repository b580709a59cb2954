import type { Action, Proposal } from './action.ts';
import type { Notice } from './notice.ts';

/**
 * The one door, whether the gateway is in this process or in another. A refusal is thrown as a
 * `SallyportError`; a run that fails is an action with the status `failed`.
 */
export interface Connection {
  /**
   * Takes a stranger's value, and checks that it is `{name, passphrase}`. Guesses that come over
   * HTTP are throttled apart, so that an outside agent cannot keep a person from the stop.
   */
  login(
    credentials: { name: string; passphrase: string },
    via?: 'http',
  ): Promise<{ token: string }>;
  /** The credential is a token, a session key or the recovery code. The gate checks the rest. */
  submit(credential: string, proposal: Proposal): Promise<Action>;
  /** Holds for up to `waitSeconds` while the action is parked or running. */
  action(credential: string, id: string, waitSeconds?: number): Promise<Action>;
  /** For people only. Resolves to the function that ends the subscription. */
  subscribe(token: string, listener: (notice: Notice) => void): Promise<() => void>;
  close(): Promise<void>;
}

/** The HTTP API, served on loopback. */
export interface Listener {
  url: string;
  close(): Promise<void>;
}
