import { isPending } from '../../contract/action.ts';
import { SallyportError } from '../../contract/errors.ts';
import type { Caller, Handlers } from '../../contract/handlers.ts';
import type { decisionOperations, inboxOperations } from '../../contract/operations/approvals.ts';
import { APPROVERS } from '../../contract/roles.ts';
import { holdsAny } from '../../formats/role-rules.ts';
import type { Core } from '../core.ts';
import { answerWhenRun } from '../gate/answer.ts';
import { withSecrets } from '../gate/resolve-call.ts';
import { submit } from '../gate/submit.ts';
import { personOf } from '../identity/identify.ts';
import type { ActionRecord } from './actions.ts';
import { alreadyDecided, approve } from './approve.ts';
import { checkSettlement } from './check-settlement.ts';
import { expireCards } from './expire-cards.ts';
import { finish, finishInterrupted, obstacleToReplacing, type Ending } from './finish.ts';
import { maySee, ownerFilter, presentToPerson } from './present.ts';

export function decisionHandlers(
  core: Core,
): Handlers<typeof decisionOperations & typeof inboxOperations> {
  const { actions, ledger } = core;
  const answer = (id: string, caller: Caller) => answerWhenRun(core, personOf(caller), id);
  const visible = (id: string, caller: Caller) =>
    actions.required(id, (record) => maySee(personOf(caller), record));

  /** Taking a request back is for whoever made it, and for anyone who could have approved it. */
  function refusable(id: string, caller: Caller): ActionRecord {
    const record = visible(id, caller);
    if (record.owner === caller.user.id || holdsAny(caller.user.roles, APPROVERS)) return record;
    throw new SallyportError('denied', 'Only its owner or an approver may do that.');
  }

  function decide(record: ActionRecord, { user, actor }: Caller, ending: Ending): void {
    const decided = { ...record, decidedBy: user.id, decidedMs: core.clock.now() };
    finish(core, decided, { ...ending, actor });
  }

  async function listed(records: () => ActionRecord[], { user }: Caller) {
    // A full disk must not hide the inbox. An overdue card is refused when it is approved.
    await expireCards(core).catch(() => undefined);
    return { actions: await Promise.all(records().map((one) => presentToPerson(core, user, one))) };
  }

  return {
    async 'approval.approve'({ id, digest }, caller) {
      await approve(core, id, digest, caller);
      return answer(id, caller);
    },

    async 'approval.reject'({ id, reason }, caller) {
      await ledger.commit(() => {
        const record = refusable(id, caller);
        if (record.status !== 'awaiting_approval') throw alreadyDecided(record);
        const message = `${caller.user.name} rejected it${reason?.trim() ? `: ${reason}` : '.'}`;
        const error = { code: 'rejected', message } as const;
        decide(record, caller, { status: 'rejected', error, note: reason });
      });
      return answer(id, caller);
    },

    async 'action.cancel'({ id }, caller) {
      await ledger.commit(() => {
        const record = refusable(id, caller);
        if (!isPending(record.status)) throw alreadyDecided(record);
        const interruption = { by: 'person', actor: caller.actor } as const;
        // A write that was sent may have landed, and only its run can find out.
        if (record.status !== 'dispatching') finishInterrupted(core, record, interruption);
        else if (actions.isIntact(id)) actions.update({ ...record, interruption });
        core.runs.interrupt(interruption, id);
      });
      return answer(id, caller);
    },

    async 'action.resubmit'({ id, input, reason: given }, caller) {
      await expireCards(core);
      const record = visible(id, caller);
      // Anyone else would become its requester, and its owner could then approve their own call.
      if (record.owner !== caller.user.id) {
        throw new SallyportError('denied', 'Only its owner may resubmit or edit a card.');
      }
      if (!record.frozen) throw alreadyDecided(record);
      const obstacle = obstacleToReplacing(record);
      if (obstacle) throw obstacle;
      const { call, reason } = record.frozen;
      const isHandle = (text: string) => text.startsWith(`vault:${id}:`);
      const step = withSecrets(core, { ...call, input: input ?? call.input }, (text) =>
        isHandle(text) ? core.vault.secret(text) : text,
      );
      return submit(core, personOf(caller), { ...step, reason: given ?? reason }, record);
    },

    async 'action.settle'({ id, outcome, note }, caller) {
      await checkSettlement(core, visible(id, caller), outcome, caller);
      await ledger.commit(() => {
        const record = visible(id, caller);
        if (record.status !== 'manual_review_required') throw alreadyDecided(record);
        const message = `${caller.user.name} found that it did not take effect: ${note}`;
        const error =
          outcome === 'failed' ? ({ code: 'outcome_unknown', message } as const) : undefined;
        const result = outcome === 'executed' ? { note } : undefined;
        decide(record, caller, { status: outcome, error, result, note, settled: true });
      });
      return answer(id, caller);
    },

    'approval.list': (_, caller) =>
      listed(
        () => actions.open('awaiting_approval').filter((card) => maySee(personOf(caller), card)),
        caller,
      ),

    'action.list'({ statuses = null, session = null, before = null, limit }, caller) {
      const owner = ownerFilter(caller.user);
      return listed(() => actions.page({ statuses, owner, session, before, limit }), caller);
    },
  };
}
