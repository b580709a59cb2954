import { z } from 'zod';
import { diffEntry, step } from '../action.ts';
import { jsonObject } from '../json.ts';
import { ANALYSIS_LIMITS } from '../limits.ts';
import { count, filePath, id, instant, nothing, plainName } from '../names.ts';
import { live, read } from '../operation.ts';
import { policy } from '../policy.ts';
import { ADMINS, AUDITORS } from '../roles.ts';
import { agent, effect } from '../world.ts';

const traceStep = z.strictObject({
  /** The world's name for it, or else the operation's. */
  name: z.string(),
  /** Absent when it happens by itself, behind the gate. */
  call: step.optional(),
  /** The rule that let the call through. */
  rule: z.string().optional(),
  effects: z.array(effect),
  /** What it makes true, and false, on the way to the forbidden state. */
  adds: z.array(z.string()),
  removes: z.array(z.string()),
});
export type TraceStep = z.infer<typeof traceStep>;

/** One step of a trace, as the real gate answered it in a scratch workspace. */
const replayedStep = z.strictObject({
  /** The gate let it through with no card, by the rule that the search named. */
  passed: z.boolean(),
  outcome: z.string(),
});

const replay = z.union([
  z.strictObject({ confirmed: z.boolean(), steps: z.array(replayedStep) }),
  z.strictObject({ skipped: z.string() }),
]);
export type Replay = z.infer<typeof replay>;

const counterexample = z.strictObject({
  agent: agent.extend({ name: z.string() }),
  /** The facts that were taken to be true at the start. */
  from: z.array(z.string()),
  steps: z.array(traceStep),
  replay: replay.optional(),
});
export type Counterexample = z.infer<typeof counterexample>;

export const checkResult = z.enum(['holds', 'holds_to_depth', 'incomplete', 'violated']);
export type CheckResult = z.infer<typeof checkResult>;

const finding = z.strictObject({
  invariant: z.string(),
  result: checkResult,
  /** No sequence of this many steps, or fewer, breaks it. Absent if none of any length does. */
  depth: count.optional(),
  /** The search reached its bound before the depth that was asked for. */
  stopped: z.literal(true).optional(),
  states: count,
  trace: counterexample.optional(),
});
export type InvariantFinding = z.infer<typeof finding>;

const checkReport = z.strictObject({
  result: checkResult,
  invariants: z.array(finding),
  /** What is undeclared, or was left out of the search. */
  gaps: z.array(z.string()),
  notes: z.array(z.string()),
  searched: z.strictObject({
    operations: count,
    inputs: count,
    agents: count,
    depth: count,
    states: count,
  }),
});
export type CheckReport = z.infer<typeof checkReport>;

/** From the strictest to the loosest. */
export const standing = z.enum(['denied', 'needs_approval', 'pre_approvable', 'runs']);
export type Standing = z.infer<typeof standing>;

const opening = z.strictObject({
  operation: z.string(),
  /** The arguments that matter, in one call of the kind. */
  example: jsonObject,
  /** Set when it is only so for a session that has read untrusted text, or for a larger write. */
  tainted: z.literal(true).optional(),
  objects: count.optional(),
  before: standing,
  after: standing,
});
export type Opening = z.infer<typeof opening>;

const redecided = z.strictObject({
  action: id,
  at: instant,
  operation: z.string(),
  by: z.enum(['agent', 'person']),
  before: standing,
  after: standing,
});

const historyComparison = z.strictObject({
  compared: count,
  different: count,
  /** The latest of those that differ. */
  calls: z.array(redecided),
  /** Calls whose input was not kept, and whose verdict depends on it. */
  notReplayed: z.array(z.strictObject({ operation: z.string(), calls: count })),
});
export type HistoryComparison = z.infer<typeof historyComparison>;

/** A change of the world changes no verdict, so its review has only the check. */
const policyReview = z.strictObject({
  check: checkReport,
  newlyPossible: z
    .strictObject({
      total: count,
      calls: z.array(opening),
      /** Some kinds of call could not be compared, so there may be more. */
      partial: z.boolean(),
    })
    .optional(),
  history: historyComparison.optional(),
});
export type PolicyReview = z.infer<typeof policyReview>;

/** The `preview.detail` of a card that changes the policy or the world. */
export const reviewDetail = z.object({ review: policyReview });

const system = 'workspace';
const worldText = z.string().max(ANALYSIS_LIMITS.worldChars).describe('YAML or JSON');

const importerKind = z.enum(['workflows', 'github-scopes', 'slack-scopes', 'mcp']);
export type ImporterKind = z.infer<typeof importerKind>;

const worldImport = z.strictObject({
  world: z.string(),
  /** What was not understood. It is in the world too, where it keeps a check from passing. */
  unknown: z.array(z.string()),
});
export type WorldImport = z.infer<typeof worldImport>;

export const analysisOperations = {
  'policy.check': read({
    summary: 'Search for calls by which an agent could break an invariant with no person involved.',
    system,
    roles: AUDITORS,
    input: z.strictObject({
      policy: policy.partial().optional().describe('Changes to try on the policy in force'),
      world: worldText.optional().describe('YAML or JSON, in place of the kept world'),
      depth: z.int().min(1).max(ANALYSIS_LIMITS.depth).optional(),
      replay: z.boolean().optional().describe('Try each trace on a gate in a scratch workspace'),
    }),
    result: checkReport,
  }),
  'policy.draft': read({
    summary: 'An allow list of only what agents have really done, as input for policy.set.',
    system,
    roles: AUDITORS,
    input: z.strictObject({ days: z.int().min(1).max(36_500).default(30) }),
    result: z.strictObject({
      draft: policy.pick({ allowListFor: true, rules: true }),
      diff: z.array(diffEntry),
      calls: count,
      notes: z.array(z.string()),
    }),
  }),
  'policy.import': read({
    summary: 'A world with the workflows, token scopes or tool lists in local files added to it.',
    system,
    roles: ADMINS,
    paths: ['path'],
    input: z.strictObject({
      kind: importerKind,
      path: filePath.describe('A file, or a folder of YAML and JSON files'),
      system: plainName.optional().describe('What to call the system in the world'),
      world: worldText.optional().describe('YAML or JSON, in place of the kept world'),
    }),
    result: worldImport,
  }),
  'policy.get_world': read({
    summary: 'The world that each change of policy is checked against.',
    system,
    roles: AUDITORS,
    input: nothing,
    result: z.strictObject({ world: z.string() }),
  }),
  'policy.set_world': live({
    summary: 'Keep a world, with your own invariants, to check each change of policy against.',
    system,
    roles: ADMINS,
    administration: true,
    commitClass: 'policy_change',
    reversible: true,
    input: z.strictObject({ world: worldText }),
    result: nothing,
  }),
};
