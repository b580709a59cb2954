import { z } from 'zod';
import { tier } from './action.ts';
import { ANALYSIS_LIMITS } from './limits.ts';
import { plainName } from './names.ts';
import { grantTerms } from './operations/approvals.ts';
import { condition } from './policy.ts';
import { role, scope } from './roles.ts';

/** What a step really does, whatever tier the gate gives it. */
export const effect = z.enum([
  'reads_restricted',
  'reads_untrusted',
  'writes_draft',
  'changes_live',
  'writes_outside',
  'widens_rights',
]);
export type Effect = z.infer<typeof effect>;

const names = z.array(plainName).optional();
const flag = z.boolean().optional();
const description = z.string().optional();

/** With none of these three, nothing has been declared. `effects: []` declares that it is harmless. */
const conduct = z.strictObject({
  description,
  effects: z.array(effect).optional(),
  reads: names,
  writes: names,
});
export type Conduct = z.infer<typeof conduct>;

const behaviour = conduct.extend({
  requires: names,
  unless: names,
  adds: names,
  removes: names,
  /** Capabilities of its system. */
  needs: names,
  gains: names,
});
export type Behaviour = z.infer<typeof behaviour>;

const system = z.strictObject({
  description,
  /** What is written to it has left the workstation's control. */
  outside: flag,
  /** All that our credential for it may do. */
  capabilities: z.record(plainName, conduct).optional(),
});

const resource = z.strictObject({
  description,
  system: plainName,
  restricted: flag,
  untrusted: flag,
  /** A write to it changes nothing live. */
  draft: flag,
  /** It decides what an agent may do. */
  rights: flag,
});

/** A tool as the gate would see it in the catalog, and what it really does. */
const operation = behaviour.extend({
  system: plainName,
  tier: tier.optional(),
  scope: scope.optional(),
  commitClass: plainName.optional(),
  reversible: flag,
  administration: flag,
  /** A person has marked its output as trusted, so it does not taint a session. */
  trusted: flag,
});
export type WorldOperation = z.infer<typeof operation>;

/** One way that a call can go or, with no operation, something that happens by itself. */
const action = behaviour.extend({
  operation: plainName.optional(),
  when: z.array(condition).max(20).optional(),
  system: plainName.optional(),
});

export const agent = z.strictObject({
  kb: plainName,
  scopes: z.array(scope).min(1),
  /** Its owner's. */
  roles: z.array(role).min(1),
  grants: z.array(grantTerms).max(100),
});
export type Agent = z.infer<typeof agent>;

const invariant = z.strictObject({
  description,
  /** Facts that are taken to be true at the start. */
  from: names,
  /** The state in which all of these are true, and none of `unless`, must be out of reach. */
  forbids: z.array(plainName).min(1),
  unless: names,
});
export type Invariant = z.infer<typeof invariant>;

/** What a server says of one of its own tools. */
const advertised = z.strictObject({ description, hints: names });

function named<Entry extends z.ZodType>(entry: Entry, most = Infinity) {
  return z
    .record(plainName, entry)
    .refine((entries) => Object.keys(entries).length <= most, `may have at most ${most} entries`)
    .default({});
}

export const world = z.strictObject({
  systems: named(system),
  resources: named(resource),
  operations: named(operation, ANALYSIS_LIMITS.operations),
  actions: named(action, ANALYSIS_LIMITS.actions),
  agents: named(agent.partial(), ANALYSIS_LIMITS.agents),
  invariants: named(invariant, ANALYSIS_LIMITS.invariants),
  advertised: named(advertised),
  initial: z.array(plainName).default([]),
  /** What an importer did not understand. Each keeps the result incomplete until it is settled. */
  unknown: z.array(z.string()).default([]),
});
export type World = z.infer<typeof world>;
