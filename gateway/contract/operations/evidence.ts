import { z } from 'zod';
import { jsonObject } from '../json.ts';
import { count, digest, filePath, id, instant, nothing } from '../names.ts';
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

export const evidenceOperations = { ...exportOperations, ...keyOperations };
