import type { ReactNode } from 'react';
import type { ActionStatus } from '../../gateway/contract/action.ts';
import type { Tone } from './callout.tsx';

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }) {
  return <span className={`badge tone-${tone}`}>{children}</span>;
}

const STATUSES: Record<ActionStatus, [label: string, tone: Tone]> = {
  denied: ['Denied', 'failed'],
  preparing: ['Preparing', 'neutral'],
  awaiting_approval: ['Waiting for approval', 'waiting'],
  rejected: ['Rejected', 'neutral'],
  expired: ['Expired', 'neutral'],
  cancelled: ['Cancelled', 'neutral'],
  resume_pending: ['Approved', 'neutral'],
  dispatching: ['Running', 'neutral'],
  executed: ['Done', 'good'],
  failed: ['Failed', 'failed'],
  manual_review_required: ['Needs review', 'waiting'],
  compensated: ['Undone', 'neutral'],
};

export function StatusBadge({ status }: { status: ActionStatus }) {
  const [label, tone] = STATUSES[status];
  return <Badge tone={tone}>{label}</Badge>;
}
