import { z } from 'zod';
import { tier } from '../action.ts';
import { errorCode } from '../errors.ts';
import { lockName } from '../locks.ts';
import { count, digest, id, instant } from '../names.ts';
import { role, scope } from '../roles.ts';

/** An Ed25519 public key (its raw 32 bytes) or signature. */
const base64 = z.base64();

/**
 * What an agent was shown. It commits to the exact bytes as `released`. Its `names` are `kb`,
 * `types` (a list), and `sources` and `fields` (from id to name).
 */
const releaseRecord = z.strictObject({
  bytes: count,
  rows: count.optional(),
  sources: z.array(count).optional(),
  fields: z.array(count).optional(),
  passages: z.array(z.tuple([count, count])).optional(),
  masked: z.array(count).optional(),
  withheld: count.optional(),
  redactions: count.optional(),
  cut: z.literal(true).optional(),
});
export type ReleaseRecord = z.infer<typeof releaseRecord>;

/** Each event's own fields. A comment names what it commits to, and what is in its `names`. */
export const kernelEvents = {
  /** Names: the whole `profile`, if it was set up from one, whose signer signed `profileStatement`. */
  'workspace.created': {
    workspace: id,
    signingKey: base64,
    profile: z.strictObject({ signer: base64, signature: base64 }).optional(),
  },
  /** The user's whole state after any change. Names: `user`, `groups`. */
  'user.set': {
    user: id,
    roles: z.array(role),
    disabled: z.boolean(),
    publicKey: base64,
    /** Someone else set the passphrase that opens this key. */
    provisional: z.literal(true).optional(),
    /** With `by: owner`: the provisional key's signature of `handoverStatement`. */
    handover: base64.optional(),
    /** Set when no approved card stands behind it. Exports flag `setup` and `recovery`. */
    by: z.enum(['init', 'setup', 'recovery', 'disabling', 'owner']).optional(),
  },
  'user.passphrase_changed': {},
  'user.signed_in': {},
  'user.sign_in_refused': { user: id.optional() },
  'recovery.used': { purpose: z.enum(['reset_passphrase', 'enrol_approver']) },
  /** Names: `author`, and the whole `policy`. */
  'policy.set': { revision: count, hash: digest, selfApproval: z.boolean() },
  'catalog.set': { hash: digest },
  /** All that the machine locks off, from here on. Names: each lock's source. */
  'locks.set': { locked: z.array(lockName) },
  'agent.set': { enabled: z.boolean() },
  /** The desktop app's HTTP listener. With no port it is off. */
  'listener.set': { port: count.optional() },
  /** Names: `owner`, `kb`, and `model` or `client`. */
  'session.opened': {
    owner: id,
    kind: z.enum(['drawer', 'key']),
    scopes: z.array(scope),
    expiresAt: instant,
    /** SHA-256 of the model file. */
    model: digest.optional(),
    continues: id.optional(),
    tainted: z.boolean(),
  },
  /** Names: `sources`, from id to name. */
  'session.tainted': { sources: z.array(count) },
  'session.closed': {
    cause: z.enum(['closed', 'expired', 'stop', 'clock', 'user_disabled', 'revoked', 'restore']),
  },
  /**
   * Commits to `input`, and any `claims` or `refusal`. `rule` is a built-in rule's name, or `rule:N` for the
   * policy's Nth. A read's outcome is in this same event: its `release`, and any `error`.
   */
  call: {
    /** A name from the catalog, or `unknown`. */
    operation: z.string(),
    kind: z.enum(['read', 'write', 'act']),
    tier,
    commitClass: z.string().optional(),
    verdict: z.enum(['allow', 'needs_approval', 'deny']),
    rule: z.string(),
    policy: digest,
    catalog: digest,
    dryRun: z.literal(true).optional(),
    error: errorCode.optional(),
    release: releaseRecord.optional(),
  },
  /** What an agent was shown apart from a read: a card, an outcome, a person's message. */
  release: { of: z.enum(['action', 'message', 'history', 'context']), release: releaseRecord },
  /** The manifest is frozen. The preview may have raised the tier. */
  'action.parked': { digest, tier, rule: z.string() },
  /** Its actor is the approver, who signed `approvalStatement`. Names: `approver`. */
  'action.approved': {
    digest,
    signature: base64,
    /** `setup`: self-approval is off, and the first admin is enrolling the second approver. */
    basis: z.enum(['second_person', 'self', 'setup']),
  },
  'action.preapproved': { digest, grant: id },
  /** An approved action went back to the inbox unsent, and its approval no longer counts. */
  'action.returned': {},
  'action.dispatched': { attempt: count, digest: digest.optional() },
  /** Commits to any `result`, and to a person's `note` on a rejection or a manual review. */
  'action.finished': {
    status: z.enum([
      'executed',
      'failed',
      'denied',
      'rejected',
      'expired',
      'cancelled',
      'manual_review_required',
      'compensated',
    ]),
    error: errorCode.optional(),
    /** A person settled a manual review. */
    settled: z.literal(true).optional(),
    followedBy: id.optional(),
  },
  /** Its actor is the session's owner, who signed `grantStatement`. Names: `grantor`, `terms`. */
  'grant.given': {
    grant: id,
    commitClass: z.string(),
    uses: count.optional(),
    /** A salted digest of the whole terms. */
    terms: digest,
    signature: base64,
  },
  'grant.revoked': { grant: id },
  /** Commits to any `note`. */
  'stop.set': { stopped: z.boolean() },
  'clock.jumped': { direction: z.enum(['backward', 'forward']), from: instant },
  'clock.confirmed': {},
  'backup.made': {},
  /** A restore. The log forks after the event before this one; `replaced` is the other side. */
  'epoch.opened': {
    epoch: count,
    replaced: z.strictObject({ size: count, root: base64 }).optional(),
  },
};
