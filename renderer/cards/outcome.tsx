import type { Action } from '../../gateway/contract/action.ts';
import { Callout } from '../components/callout.tsx';
import { Exact } from '../components/exact.tsx';
import { Progress } from '../components/progress.tsx';
import { useProgress } from '../gateway/progress.ts';
import { formatInstant } from '../text/format.ts';

export function Working({ id, label }: { id?: string; label: string }) {
  const progress = useProgress((all) => all.find((one) => one.id === id));
  return (
    <Progress label={progress?.label ?? label} done={progress?.done} total={progress?.total} />
  );
}

function approvalOf({ decidedBy, decidedAt, grant }: Action): string {
  if (grant) return 'It ran under a pre-approval.';
  if (!decidedBy) return 'It needed no approval.';
  return `Approved by ${decidedBy}${decidedAt ? `, ${formatInstant(decidedAt)}` : ''}.`;
}

/** What has become of an action, unless it is simply waiting. */
export function Outcome({ action }: { action: Action }) {
  const why = action.error && <Exact>{action.error.message}</Exact>;
  switch (action.status) {
    case 'awaiting_approval':
      return null;
    case 'preparing':
      return <Working id={action.id} label="Working out the exact effect" />;
    case 'resume_pending':
    case 'dispatching':
      return <Working id={action.id} label="Approved, and running" />;
    case 'executed':
      return <Callout tone="good">{approvalOf(action)}</Callout>;
    case 'compensated':
      return <Callout title="This was undone.">{approvalOf(action)}</Callout>;
    case 'manual_review_required':
      return (
        <Callout tone="waiting" title="The outcome is unknown.">
          {why}
        </Callout>
      );
    case 'failed':
    case 'denied':
      return <Callout tone="failed">{why}</Callout>;
    case 'rejected':
    case 'expired':
    case 'cancelled':
      return <Callout title="Nothing changed.">{why}</Callout>;
  }
}
