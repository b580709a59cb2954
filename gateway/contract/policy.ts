import { z } from 'zod';
import { cell } from './json.ts';
import { count, digest, filePath, plainName } from './names.ts';

/** A dotted path into the input. `*` stands for each item of a list, as in `changes.*.kind`. */
const argument = z.string().min(1).max(200);

export const condition = z.discriminatedUnion('is', [
  z.strictObject({
    argument,
    is: z.enum(['one_of', 'none_of']),
    values: z.array(cell).min(1).max(200),
  }),
  z.strictObject({ argument, is: z.literal('starting_with'), value: z.string() }),
  z.strictObject({ argument, is: z.enum(['above', 'below']), value: z.number() }),
  z.strictObject({ argument, is: z.enum(['present', 'absent']) }),
]);
export type Condition = z.infer<typeof condition>;

const match = {
  name: plainName,
  who: z.enum(['agents', 'people', 'everyone']).default('agents'),
  systems: z.array(plainName).min(1).optional(),
  /** Whole names, or a family such as `ontology.*`. */
  operations: z.array(plainName).min(1).optional(),
  when: z.array(condition).max(20).optional(),
};

export const rule = z.discriminatedUnion('effect', [
  z.strictObject({ ...match, effect: z.enum(['allow', 'deny']) }),
  z.strictObject({ ...match, effect: z.literal('tier_floor'), tier: z.literal([2, 3]) }),
  z.strictObject({
    ...match,
    effect: z.literal('limit_objects'),
    objects: count,
    beyond: z.enum(['deny', 'needs_approval']).default('deny'),
  }),
  z.strictObject({
    ...match,
    effect: z.literal('limit_rate'),
    calls: z.int().min(1).max(100_000),
    perSeconds: z.int().min(1).max(86_400),
  }),
]);
export type Rule = z.infer<typeof rule>;

/** The one kind of rule that an extension can add. */
export const denyRule = z.strictObject({ ...match, effect: z.literal('deny') });
export type DenyRule = z.infer<typeof denyRule>;

const days = z.int().min(1).max(36_500);

export const policy = z.strictObject({
  selfApproval: z.boolean(),
  draftsNeedApproval: z.boolean(),
  preApprovals: z.boolean(),
  /** Whose calls must match an `allow` rule. */
  allowListFor: z.enum(['nobody', 'agents', 'everyone']),
  rules: z.array(rule).max(500),
  /** The only folders from which an agent may import. */
  intakeFolders: z.array(filePath).max(50),
  /** The SHA-256 of each model that may be used. With none listed, any may. */
  modelHashes: z.array(digest).max(50),
  cardLifetimeDays: days,
  idleLockMinutes: z.int().min(1).max(1440),
  auditRetentionDays: days,
  transcriptRetentionDays: days,
  /** While set, retention deletes nothing. */
  legalHold: z.boolean(),
});
export type Policy = z.infer<typeof policy>;

const solo: Policy = {
  selfApproval: true,
  draftsNeedApproval: false,
  preApprovals: true,
  allowListFor: 'nobody',
  rules: [],
  intakeFolders: [],
  modelHashes: [],
  cardLifetimeDays: 7,
  idleLockMinutes: 15,
  auditRetentionDays: 365,
  transcriptRetentionDays: 90,
  legalHold: false,
};

export const preset = z.enum(['solo', 'strict']);
export type Preset = z.infer<typeof preset>;

export const PRESETS: Record<Preset, Policy> = {
  solo,
  strict: { ...solo, selfApproval: false, draftsNeedApproval: true, preApprovals: false },
};
