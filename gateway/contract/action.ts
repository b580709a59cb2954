import { z } from 'zod';
import { errorBody } from './errors.ts';
import { cell, jsonObject } from './json.ts';
import { count, digest, id, instant, note } from './names.ts';

export const tier = z.literal([1, 2, 3]);

export const step = z.strictObject({ operation: z.string().max(200), input: jsonObject });
export type Step = z.infer<typeof step>;

/** What a caller says of itself. It is recorded, and can raise the tier but never lower it. */
const claims = jsonObject;

export const proposal = z.strictObject({
  operation: step.shape.operation,
  input: jsonObject.default({}),
  idempotencyKey: z.string().min(1).max(200).optional(),
  dryRun: z.boolean().optional(),
  reason: note.optional(),
  claims: claims.optional(),
});
export type Proposal = z.input<typeof proposal>;

/** One line of a before-and-after. Values from the data belong in `samples` alone. */
export const diffEntry = z.strictObject({
  subject: z.string(),
  before: z.string().nullable(),
  after: z.string().nullable(),
  samples: z.array(z.strictObject({ object: z.string(), before: cell, after: cell })).optional(),
});
export type DiffEntry = z.infer<typeof diffEntry>;

/** A dry run's findings. An agent is shown neither `samples`, `detail` nor `effectDigest`. */
const preview = z.strictObject({
  diff: z.array(diffEntry),
  touches: z.strictObject({
    objects: count,
    monitors: z.array(z.string()),
    dashboards: z.array(z.string()),
    /** Ids of the existing sources involved. An approver must be able to read them all. */
    sources: z.array(count),
    /** The files that it imports or purges, and who may read each. */
    files: z.array(z.strictObject({ sha256: digest, readers: z.array(z.string()) })).optional(),
  }),
  /** More for the card to draw, such as an import's files and columns. */
  detail: jsonObject.optional(),
  effectDigest: digest.optional(),
});

export function touchesNothing(): Manifest['preview']['touches'] {
  return { objects: 0, monitors: [], dashboards: [], sources: [] };
}

const cost = z.strictObject({
  seconds: z.number().optional(),
  diskBytes: count.optional(),
  credits: z.number().optional(),
});

/** What an approver signs, by its digest. It is frozen when the action parks. */
export const manifest = z.strictObject({
  version: z.literal(1),
  workspace: id,
  action: id,
  /** Random, so that the digest in the audit log gives away nothing about the rest. */
  salt: z.string(),
  /** The exact call. A secret input is replaced by its handle in the vault. */
  call: step,
  /** For a plan, the writes that will run. */
  steps: z.array(step).optional(),
  requester: z.string(),
  tier,
  commitClass: z.string(),
  /** Hash of the catalog entries that it uses. If they change, it cannot run. */
  catalogPin: digest,
  /** Written by the gateway, never by the caller. */
  description: z.string(),
  warnings: z.array(z.string()),
  cost,
  reversible: z.boolean(),
  preview,
  /** The caller's own words: a claim, not a fact. */
  reason: z.string().optional(),
  expiresAt: instant,
});
export type Manifest = z.infer<typeof manifest>;

export const actionStatus = z.enum([
  'denied',
  'preparing',
  'awaiting_approval',
  'rejected',
  'expired',
  'cancelled',
  'resume_pending',
  'dispatching',
  'executed',
  'failed',
  'manual_review_required',
  'compensated',
]);
export type ActionStatus = z.infer<typeof actionStatus>;

const PENDING: ActionStatus[] = ['preparing', 'awaiting_approval', 'resume_pending', 'dispatching'];
/** Whether the action is parked or still running. */
export function isPending(status: ActionStatus): boolean {
  return PENDING.includes(status);
}

/** What the release step did to an answer before an agent saw it. */
const releaseNotes = z.strictObject({
  cut: z.record(z.string(), z.strictObject({ shown: count, total: count })).optional(),
  shortenedFields: count.optional(),
  masked: z.array(z.string()).optional(),
  withheld: count.optional(),
  redactions: count.optional(),
  /** The sources whose text, in this answer, is untrusted. */
  untrusted: z.array(z.string()).optional(),
});
export type ReleaseNotes = z.infer<typeof releaseNotes>;

export const action = z.strictObject({
  id,
  operation: z.string(),
  status: actionStatus,
  tier,
  commitClass: z.string().optional(),
  digest: digest.optional(),
  manifest: manifest.optional(),
  result: jsonObject.optional(),
  /** Why it failed or did not run. A rejection's reason is in the message. */
  error: errorBody.optional(),
  /** A dry run has a manifest and changed nothing. */
  dryRun: z.literal(true).optional(),
  release: releaseNotes.optional(),
  kb: z.string().optional(),
  session: id.optional(),
  /** A person's name, or `system:fde:<session id>` for an agent. */
  requester: z.string().optional(),
  /** The person who asked, or who owns the agent's session. */
  owner: z.string().optional(),
  /** The rule that decided, such as `tier_3` or `tainted_draft`. */
  rule: z.string().optional(),
  createdAt: instant.optional(),
  decidedBy: z.string().optional(),
  decidedAt: instant.optional(),
  /** The pre-approval that it ran under. */
  grant: id.optional(),
  /** The action that replaced this card, or that undid this change. */
  followedBy: id.optional(),
});
export type Action = z.infer<typeof action>;
