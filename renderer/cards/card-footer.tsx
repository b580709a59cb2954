import { RotateCcw, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { APPROVERS, OPERATORS } from '../../gateway/contract/roles.ts';
import { Button } from '../components/button.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { request } from '../gateway/bridge.ts';
import { submit } from '../gateway/call.ts';
import { propose } from '../gateway/propose.ts';
import { useAsGuest } from '../gateway/use-action.ts';
import { useHolds } from '../gateway/use-holds.ts';
import type { CardProps } from './action-card.tsx';
import { Decision } from './decision.tsx';
import { isReversible } from './describe.ts';
import { SettleDialog } from './settle-dialog.tsx';

function NextStep({ action, onReplaced }: CardProps) {
  const { id, status, followedBy } = action;
  const asGuest = useAsGuest();
  const operator = useHolds(OPERATORS) && !asGuest;
  const approver = useHolds(APPROVERS) || asGuest;
  const [settling, setSettling] = useState(false);

  if (followedBy) {
    const follow = () => request('action', { id: followedBy, asGuest }).then(onReplaced);
    return (
      <TaskButton task={follow}>
        {status === 'compensated' ? 'Show the undo' : 'Show the newer card'}
      </TaskButton>
    );
  }
  if (status === 'preparing' || status === 'resume_pending' || status === 'dispatching') {
    return <TaskButton task={() => submit('action.cancel', { id })}>Cancel this</TaskButton>;
  }
  if (status === 'manual_review_required' && approver) {
    return (
      <>
        <Button variant="primary" onPress={() => setSettling(true)}>
          Record the outcome…
        </Button>
        {settling && <SettleDialog id={id} onClose={() => setSettling(false)} />}
      </>
    );
  }
  if (!asGuest && (status === 'expired' || action.error?.code === 'stale')) {
    return (
      <TaskButton icon={RotateCcw} task={() => submit('action.resubmit', { id }).then(onReplaced)}>
        Resubmit
      </TaskButton>
    );
  }
  if (status === 'executed' && isReversible(action) && operator) {
    return (
      <TaskButton icon={Undo2} task={() => propose('action.undo', { id })}>
        Undo…
      </TaskButton>
    );
  }
  return null;
}

/** What a person can do with a card. `leave` is the way out of it, such as to the next one. */
export function CardFooter({ leave, ...props }: CardProps & { leave?: ReactNode }) {
  const { action } = props;
  if (action.status === 'awaiting_approval' && action.digest) {
    return <Decision {...props} digest={action.digest} leave={leave} />;
  }
  // Kept to the left, so that a second click on Approve lands on nothing.
  return (
    <footer className="card-footer">
      <div className="row">
        {leave}
        <NextStep {...props} />
      </div>
    </footer>
  );
}
