import type { Step } from '../../contract/action.ts';
import type { ErrorCode } from '../../contract/errors.ts';
import type { LockName, Locks } from '../../contract/locks.ts';
import type { Operation, Tier } from '../../contract/operation.ts';
import type { GrantTerms } from '../../contract/operations/approvals.ts';
import type { Role, Scope } from '../../contract/roles.ts';
import type { CompiledPolicy } from './compile-policy.ts';

export interface ProposedStep extends Step {
  /** For `action.undo`: the operations that it takes back. */
  undoes?: string[];
}

/** A call whose input has been parsed. What is decided here is what is frozen and run. */
export interface Proposed {
  call: Step;
  /** What will run: the call itself, or a plan's writes. */
  steps: ProposedStep[];
  claimedTier?: Tier;
  /** From the preview, once there is one. */
  objectsTouched?: number;
}

export interface Grant extends GrantTerms {
  id: string;
  used: number;
}

export interface Principal {
  kind: 'person' | 'agent' | 'recovery';
  /** The person's roles now; for an agent, its owner's. */
  roles: readonly Role[];
  session?: {
    kb: string;
    scopes: readonly Scope[];
    tainted: boolean;
    /** The local agent, which an admin can switch off. */
    local: boolean;
    /** The lock that would keep this kind of agent out. */
    lock?: LockName;
    grants: readonly Grant[];
  };
  /** How many calls a rate limit has counted in its window, by the rule's index. */
  recentCalls?: (ruleIndex: number) => number;
}

export interface PolicyInForce extends CompiledPolicy {
  stopped: boolean;
  agentEnabled: boolean;
  locks?: Locks;
}

export interface Objection {
  rule: string;
  message: string;
  code?: ErrorCode;
}

/** What is known of one step so far. Each check can only make it stricter. */
export interface Finding {
  step: ProposedStep;
  operation: Operation;
  tier: Tier;
  commitClass: string | undefined;
  /** The rule that makes it wait for a person, if one does. */
  parkedBy: string | undefined;
  /** Parked by a rule that an admin wrote, which no pre-approval overrides. */
  mustBeSeen: boolean;
}

interface Grounds {
  /** A built-in rule's name, or `rule:N`. It holds no user text. */
  rule: string;
  tier: Tier;
  commitClass?: string;
}

export interface Denial extends Grounds {
  verdict: 'deny';
  code: ErrorCode;
  message: string;
}

export interface Passage extends Grounds {
  verdict: 'allow' | 'needs_approval';
  /** The pre-approval that allows it, and how many of its uses that takes. */
  grant?: { id: string; uses: number };
  /** A blast-radius limit applies, so it must be previewed and decided again before it runs. */
  needsCount: boolean;
  /** The indexes of the rate limits that count it, once for each step. */
  counted: number[];
}

export type Decision = Denial | Passage;
