import { z } from 'zod';
import { actionStatus, step, tier } from '../action.ts';
import { envelope, type AuditEvent } from '../event.ts';
import { jsonObject } from '../json.ts';
import { EVIDENCE_LIMITS } from '../limits.ts';
import { count, digest, filePath, id, instant, nothing, plainName } from '../names.ts';
import { inPerson, live, read } from '../operation.ts';
import { ADMINS, AUDITORS, EVERYONE } from '../roles.ts';

const system = 'workspace';
const exported = z.strictObject({ path: z.string(), events: count });
const fingerprint = digest.describe('SHA-256 of the public key in SPKI form');

const exportOperations = {
  'register.export': inPerson({
    summary: "A session's signed exposure register, for its owner, an admin or an auditor.",
    system,
    roles: EVERYONE,
    exempt: true,
    input: z.strictObject({
      session: id,
      manifests: z
        .union([z.boolean(), z.array(id)])
        .optional()
        .describe('Attach the cards of these actions, or all that you may read'),
      passages: z
        .union([z.boolean(), z.array(count)])
        .optional()
        .describe('Attach the passages that these events released, or all that you may read'),
    }),
    result: z.strictObject({ register: jsonObject, signatures: jsonObject }),
  }),
  'audit.export': inPerson({
    summary: 'Write the whole audit log to a file, for an auditor to verify.',
    system,
    roles: AUDITORS,
    exempt: true,
    paths: ['path'],
    input: z.strictObject({ path: filePath }),
    result: exported,
  }),
  'evidence.export': inPerson({
    summary: "Write one bundle for a period: the log, each session's register and the names.",
    system,
    roles: AUDITORS,
    exempt: true,
    paths: ['path'],
    input: z.strictObject({
      path: filePath,
      from: instant.optional(),
      to: instant.optional(),
      manifests: z.boolean().optional().describe('Attach every card that you may read'),
    }),
    result: exported.extend({ registers: count, manifests: count, withoutRegister: z.array(id) }),
  }),
};

export const keyOperations = {
  'keys.get': read({
    summary: "The fingerprint of the workspace's signing key, and of those that it replaced.",
    system,
    roles: EVERYONE,
    exempt: true,
    input: nothing,
    result: z.strictObject({
      fingerprint,
      retired: z.array(z.strictObject({ fingerprint, retiredAt: count })),
    }),
  }),
  'keys.export': inPerson({
    summary: 'The public key in PEM form and, for an admin or auditor who asks, the HMAC key.',
    system,
    roles: EVERYONE,
    exempt: true,
    input: z.strictObject({ hmac: z.boolean().optional() }),
    result: z.strictObject({ publicKey: z.string(), fingerprint, hmacKey: z.string().optional() }),
  }),
  'keys.rotate': live({
    summary: "Replace the workspace's signing key. The old key signs the new one.",
    system,
    roles: ADMINS,
    administration: true,
    exempt: true,
    commitClass: 'key_rotation',
    reversible: false,
    input: nothing,
    result: z.strictObject({ fingerprint }),
  }),
};

const auditEvent = envelope.loose() as unknown as z.ZodType<AuditEvent, AuditEvent>;

const recalledChange = z.strictObject({
  id,
  operation: z.string(),
  status: actionStatus,
  tier,
  description: z.string().optional(),
  /** Whether the plan takes it back. */
  inPlan: z.boolean(),
});

export const inquiryOperations = {
  'audit.list': read({
    summary: 'Events of the audit log, newest first. With `action`, the lineage of one action.',
    system,
    roles: AUDITORS,
    exempt: true,
    input: z.strictObject({
      session: id.optional(),
      action: id.optional(),
      actor: z.string().max(200).optional().describe('A user id, `system`, or `agents`'),
      types: z.array(z.string().max(100)).max(50).optional().describe('Types, or how they start'),
      verdict: z.enum(['allow', 'needs_approval', 'deny']).optional(),
      from: instant.optional().describe('Logged at this time or later'),
      to: instant.optional().describe('Logged before this time'),
      before: count.optional(),
      limit: z.int().min(1).max(EVIDENCE_LIMITS.pageEvents).default(100),
    }),
    result: z.strictObject({
      events: z.array(z.strictObject({ event: auditEvent, names: jsonObject.optional() })),
      /** From id to name. */
      users: z.record(z.string(), z.string()),
      size: count,
      prunedBefore: count,
    }),
  }),
  'recall.sources': read({
    summary: 'Every source that an agent has been shown, with its number of sessions.',
    system,
    roles: AUDITORS,
    exempt: true,
    input: nothing,
    result: z.strictObject({
      sources: z.array(z.strictObject({ kb: z.string(), source: z.string(), sessions: count })),
    }),
  }),
  'recall.get': read({
    summary:
      'The sessions that were shown a source, their changes since, and a plan to undo those.',
    system,
    roles: AUDITORS,
    exempt: true,
    input: z.strictObject({ kb: plainName, source: z.string().min(1).max(4096) }),
    result: z.strictObject({
      sessions: z.array(
        z.strictObject({
          id,
          owner: z.string(),
          firstShownAt: instant,
          changes: z.array(recalledChange),
          /** Retention has removed some of what it did since, which only an export now shows. */
          partlyExpired: z.boolean().optional(),
        }),
      ),
      /** The input for `plan.submit`, newest change first. Absent if there is nothing to undo. */
      plan: z.strictObject({ steps: z.array(step) }).optional(),
      /** Older changes that did not fit in one plan. Recall again once it has run. */
      beyondPlan: count,
    }),
  }),
};

export const evidenceOperations = { ...exportOperations, ...keyOperations, ...inquiryOperations };
