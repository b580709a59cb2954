import type { Database } from 'better-sqlite3';
import type { Actuator } from '../contract/actuator.ts';
import type { Catalog } from '../contract/catalog.ts';
import type { Review } from '../contract/handlers.ts';
import type { Cell } from '../contract/json.ts';
import type { Labels } from '../contract/labels.ts';
import { GATE_LIMITS } from '../contract/limits.ts';
import type { Listener } from '../contract/connection.ts';
import type { Locks } from '../contract/locks.ts';
import type { System } from '../contract/operation.ts';
import type { Policy } from '../contract/policy.ts';
import { createAuditLog, type AuditLog } from '../evidence/audit-log.ts';
import { createActions, type Actions } from './approval/actions.ts';
import type { Erasure } from './approval/erase-values.ts';
import { createGrants, type Grants } from './approval/grants.ts';
import { createRecentActions, type RecentActions } from './approval/recent-actions.ts';
import { createStatusWatchers, type StatusWatchers } from './approval/status-watchers.ts';
import type { Clock } from './clock.ts';
import { createRuns, type Runs } from './dispatch/runs.ts';
import { createWorkspaceActuator } from './dispatch/workspace-actuator.ts';
import { createWorkspaceHandlers, type WorkspaceHandlers } from './dispatch/workspace-handlers.ts';
import { createPassphraseCheck, type PassphraseCheck } from './identity/passphrase-check.ts';
import { createSessions, type Sessions } from './identity/sessions.ts';
import { createSignIns, type SignIns } from './identity/sign-ins.ts';
import { createUsers, type Users } from './identity/users.ts';
import { createLedger, type Ledger } from './ledger/ledger.ts';
import { createSettings, type Settings } from './ledger/settings.ts';
import { createNotices, type Notices } from './notices.ts';
import { createCatalogPins, type CatalogPins } from './policy/catalog-pins.ts';
import { createLiveCatalog, type LiveCatalog } from './policy/live-catalog.ts';
import { createPolicies, type Policies } from './policy/policies.ts';
import { createRateCounter, type RateCounter } from './policy/rate-counter.ts';
import { DEFAULT_SCRYPT_COST } from './secrets/keyring.ts';
import { createVault, type Vault } from './secrets/vault.ts';

type Timing = Record<'inlineMs' | 'attemptDeadlineMs' | 'firstRetryMs', number>;

/** What the kernel needs of the knowledgebases. It trusts their labels, and nothing else. */
interface KnowledgeSystem extends Actuator {
  labels(kb: string): Promise<Labels>;
  cell(kb: string, field: number, row: number): Promise<Cell>;
}

export interface KernelOptions {
  db: Database;
  home: string;
  catalog: Catalog;
  knowledge: KnowledgeSystem;
  clock: Clock;
  locks: Locks;
  /** Opens the HTTP listener, if an admin has switched it on. Only the desktop app gives this. */
  listen?: (port: number) => Promise<Listener>;
  scryptCost?: number;
  timing?: Partial<Timing>;
}

/** The kernel's state. It never leaves the kernel, so nothing outside can wrap a control. */
export interface Core
  extends
    Timing,
    Pick<KernelOptions, 'home' | 'clock' | 'locks'>,
    Pick<KnowledgeSystem, 'labels' | 'cell'> {
  /** The shipped operations and the reviewed tools, as they are now. */
  readonly catalog: Catalog;
  liveCatalog: LiveCatalog;
  scryptCost: number;
  ledger: Ledger;
  log: AuditLog;
  settings: Settings;
  vault: Vault;
  users: Users;
  signIns: SignIns;
  checkPassphrase: PassphraseCheck;
  sessions: Sessions;
  policies: Policies;
  pins: CatalogPins;
  rates: RateCounter;
  grants: Grants;
  actions: Actions;
  recentActions: RecentActions;
  statusWatchers: StatusWatchers;
  runs: Runs;
  notices: Notices;
  handlers: WorkspaceHandlers;
  actuators: Record<System, Actuator>;
  requestsInFlight: Map<string, Promise<unknown>>;
  eraseListeners: ((erasure: Erasure) => void)[];
  /** Advises on a proposed policy. It decides nothing. */
  reviewPolicy?: (proposed: Policy) => Promise<Review>;
  signCheckpoint: () => void;
  /** Work that nobody waits for, except a shutdown. */
  inBackground: (work: Promise<unknown>) => void;
  isClosing: () => boolean;
}

type Lifecycle = Pick<Core, 'signCheckpoint' | 'inBackground' | 'isClosing'>;

export function createCore(options: KernelOptions, lifecycle: Lifecycle): Core {
  const { db, home, knowledge, clock, locks, scryptCost = DEFAULT_SCRYPT_COST } = options;
  const log = createAuditLog(db, () => clock.now());
  const ledger = createLedger(db, log);
  const notices = createNotices();
  const liveCatalog = createLiveCatalog(ledger, options.catalog);
  const base = { home, locks, liveCatalog, clock, scryptCost, log, ledger, notices, ...lifecycle };
  const settings = createSettings(ledger);
  const vault = createVault(ledger);
  const users = createUsers(ledger, log);
  const sessions = createSessions(base);
  const policies = createPolicies(base);
  const statusWatchers = createStatusWatchers();
  const { inlineMs, attemptDeadlineMs, firstRetryMs } = { ...GATE_LIMITS, ...options.timing };
  let workspace: Actuator | undefined;

  const core: Core = {
    ...base,
    get catalog() {
      return liveCatalog.get();
    },
    ...{ settings, vault, users, sessions, policies, inlineMs, attemptDeadlineMs, firstRetryMs },
    signIns: createSignIns(clock),
    checkPassphrase: createPassphraseCheck(base),
    pins: createCatalogPins(liveCatalog),
    rates: createRateCounter(clock, policies.inForce),
    grants: createGrants({ ledger, log, settings, users, sessions }),
    actions: createActions(ledger, log, vault, notices, statusWatchers),
    recentActions: createRecentActions(),
    statusWatchers,
    runs: createRuns(),
    handlers: createWorkspaceHandlers(),
    actuators: {
      knowledge,
      get connector() {
        return liveCatalog.actuator();
      },
      get workspace() {
        return (workspace ??= createWorkspaceActuator(core));
      },
    },
    labels: (kb) => knowledge.labels(kb),
    cell: (kb, field, row) => knowledge.cell(kb, field, row),
    requestsInFlight: new Map(),
    eraseListeners: [],
  };
  return core;
}
