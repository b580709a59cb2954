import type { Profile } from '../../contract/profile.ts';
import type { Ledger } from './ledger.ts';

const DEFAULTS = {
  workspace: '',
  /** The vault key, sealed under the recovery code. */
  recovery: '',
  catalogHash: '',
  /** The machine's locks as they were last logged. */
  locks: '{}',
  /** What the workspace was set up from. */
  profile: undefined as (Pick<Profile, 'name' | 'people'> & { signer: string }) | undefined,
  epoch: 0,
  stopped: false,
  /** How many times the stop has been put on. */
  stops: 0,
  agentEnabled: false,
  listenerPort: null as number | null,
  /** Nothing has been approved yet, so the first admin may still enrol a second approver alone. */
  inSetup: false,
  clockUnconfirmed: false,
  lastRetentionMs: 0,
};
type Values = typeof DEFAULTS;

export type Settings = ReturnType<typeof createSettings>;

export function createSettings({ db, ...ledger }: Ledger) {
  const all = db.prepare<[], { name: string; value: string }>('SELECT name, value FROM settings');
  const put = db.prepare('INSERT OR REPLACE INTO settings (name, value) VALUES (?, ?)');
  const unrecorded: Partial<Values> = {};
  const values = ledger.cached((): Values => {
    const stored = all.all().map(({ name, value }) => [name, JSON.parse(value)] as const);
    return { ...DEFAULTS, ...Object.fromEntries(stored), ...unrecorded };
  });

  /** Inside a commit. */
  function set<Name extends keyof Values>(name: Name, value: Values[Name]): void {
    put.run(name, JSON.stringify(value));
    values.drop();
  }

  return {
    get: (): Readonly<Values> => values.get(),
    set,
    /** Takes effect at once, and is recorded, along with `record`, when the disk allows. */
    insist<Name extends keyof Values>(name: Name, value: Values[Name], record: () => void) {
      unrecorded[name] = value;
      values.drop();
      return ledger.insist(() => {
        set(name, value);
        record();
        ledger.afterCommit(() => {
          delete unrecorded[name];
          values.drop();
        });
      });
    },
  };
}
