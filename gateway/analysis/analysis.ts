import { catalog as shipped } from '../contract/catalog.ts';
import { SallyportError, toErrorBody } from '../contract/errors.ts';
import type { Handlers, Review } from '../contract/handlers.ts';
import { ANALYSIS_LIMITS, DAY_MS } from '../contract/limits.ts';
import type { analysisOperations, PolicyReview } from '../contract/operations/analysis.ts';
import type { Connector } from '../contract/operations/connectors.ts';
import type { Policy } from '../contract/policy.ts';
import { reviewWarnings } from '../formats/describe-check.ts';
import { policyDiff } from '../formats/policy-diff.ts';
import { withTools } from '../formats/tool-operations.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { compareHistory } from './history/compare-history.ts';
import { draftPolicy } from './history/draft-policy.ts';
import { pastCalls } from './history/past-calls.ts';
import { replayTraces, type OpenScratch } from './replay/replay-traces.ts';
import { runInWorker } from './run-in-worker.ts';
import type { Job } from './run-job.ts';
import type { TextFile } from './world/yaml-file.ts';

interface Parts {
  kernel: Kernel;
  /** The worker's entry file. */
  entry: string;
  openScratch: OpenScratch;
  connectors: () => Connector[];
  /** The file at a path, or those in the folder. */
  readFiles: (path: string) => Promise<TextFile[]>;
}

const forCard = (review: PolicyReview): Review => ({
  warnings: reviewWarnings(review),
  detail: { review },
});

export function createAnalysis({ kernel, entry, openScratch, connectors, readFiles }: Parts) {
  const { db } = kernel.ledger;
  const select = db.prepare<[], string>('SELECT text FROM policy_world').pluck();
  const replace = db.prepare('REPLACE INTO policy_world VALUES (1, ?)');
  const selectLast = db.prepare<[], number>('SELECT max(seq) FROM audit_events').pluck();
  const keptWorld = () => select.get() ?? '';
  const closing = new AbortController();

  function inForce(): Policy {
    const { rulesFor, ...policy } = kernel.policy();
    return policy;
  }

  function run(job: Omit<Job, 'operations' | 'connectors' | 'accepted'>): Promise<PolicyReview> {
    const operations = [...kernel.policy().rulesFor.keys()];
    // A policy that would replace another has passed the gate's own check.
    const accepted = (job.before ? job.policy : inForce()).rules;
    const whole = { ...job, operations, accepted, connectors: connectors() };
    return runInWorker(entry, whole, closing.signal);
  }

  /** A fault in the checker must never keep an admin from changing the policy. */
  async function reviewPolicy(written: Policy): Promise<Review> {
    try {
      const [before, policy] = [inForce(), kernel.asInForce(written)];
      const found = await run({ policy, before, world: keptWorld() });
      const calls = pastCalls(kernel, ANALYSIS_LIMITS.reviewEvents);
      return forCard({
        ...found,
        history: await compareHistory(calls, kernel.catalog.get(), before, policy),
      });
    } catch (error) {
      return { warnings: [`This policy could not be checked. ${toErrorBody(error).message}`] };
    }
  }

  async function reviewCatalog(proposed: Connector[]): Promise<Review> {
    try {
      const policy = inForce();
      const found = await run({ policy, before: policy, proposed, world: keptWorld() });
      const calls = pastCalls(kernel, ANALYSIS_LIMITS.reviewEvents);
      const [was, is] = [kernel.catalog.get(), withTools(shipped, proposed)];
      return forCard({ ...found, history: await compareHistory(calls, was, policy, policy, is) });
    } catch (error) {
      return { warnings: [`This catalog could not be checked. ${toErrorBody(error).message}`] };
    }
  }

  const handlers: Handlers<typeof analysisOperations> = {
    async 'policy.check'({ policy: changes, world = keptWorld(), depth, replay }) {
      const policy = kernel.asInForce({ ...inForce(), ...changes });
      const { check } = await run({ policy, world, depth });
      return replay ? replayTraces(check, policy, openScratch) : check;
    },

    async 'policy.draft'({ days }) {
      const current = inForce();
      const sinceMs = kernel.clock.now() - days * DAY_MS;
      let reachedBack = (selectLast.get() ?? 0) < ANALYSIS_LIMITS.draftEvents;
      async function* recent() {
        for await (const call of pastCalls(kernel, ANALYSIS_LIMITS.draftEvents)) {
          if (Date.parse(call.event.at) >= sinceMs) yield call;
          else reachedBack = true;
        }
      }
      const { draft, calls } = await draftPolicy(recent(), kernel.catalog.get(), current);
      const notes = [
        calls === 0 && 'No agent did anything in that time, so this draft allows agents nothing.',
        !reachedBack && `Only the log's latest ${ANALYSIS_LIMITS.draftEvents} events were read.`,
      ].filter((note) => note !== false);
      return { draft, calls, notes, diff: policyDiff(current, { ...current, ...draft }) };
    },

    async 'policy.import'({ path, world = keptWorld(), ...choices }) {
      const files = await readFiles(path);
      return runInWorker(entry, { ...choices, files, world }, closing.signal);
    },

    'policy.get_world': () => ({ world: keptWorld() }),

    'policy.set_world': {
      state: keptWorld,
      preview({ world }) {
        const before = keptWorld();
        if (world === before) throw new SallyportError('invalid_input', 'That changes nothing.');
        return {
          description: 'Change the world that each change of policy is checked against.',
          diff: [{ subject: 'World', before: before || null, after: world || null }],
        };
      },
      review: async ({ world }, restored?: string) =>
        forCard(await run({ policy: inForce(), world: restored ?? world })),
      apply({ world }) {
        replace.run(world);
        return {};
      },
      restore: (_, before: string) => void replace.run(before),
    },
  };

  kernel.onPolicyReview(reviewPolicy);
  return { handlers, reviewCatalog, close: () => closing.abort() };
}
