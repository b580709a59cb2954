import { ArrowDown, GitBranch } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Action, isPending } from '../../gateway/contract/action.ts';
import { StatusBadge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { Exact } from '../components/exact.tsx';
import { Loaded } from '../components/states.tsx';
import { VirtualList } from '../components/virtual-list.tsx';
import { useAction } from '../gateway/use-action.ts';
import { formatBriefly } from '../text/format.ts';
import { ActionCard, type CardProps } from './action-card.tsx';
import { askerOf, branchOf, titleOf } from './describe.ts';

/** `next` is offered once nothing more is to be done about this card. */
function LiveCard({ action, next, onReplaced }: CardProps & { next: ReactNode }) {
  const isOpen = ({ status }: Action) => isPending(status) || status === 'manual_review_required';
  return (
    <Loaded query={useAction(action.id, action)}>
      {(latest) => (
        <ActionCard action={latest} onReplaced={onReplaced} leave={!isOpen(latest) && next} />
      )}
    </Loaded>
  );
}

function Row({ action, queue }: { action: Action; queue?: boolean }) {
  const draftOn = action.tier < 3 && branchOf(action);
  return (
    <>
      <span className="action-title">
        <Exact>{titleOf(action)}</Exact>
      </span>
      <div className="row action-origin">
        <span className="muted small truncate grow">
          {askerOf(action)}
          {action.createdAt && ` · ${formatBriefly(action.createdAt)}`}
        </span>
        {draftOn && (
          <span className="action-branch muted small">
            <GitBranch role="img" aria-label="On the branch" />
            <span className="truncate">{draftOn}</span>
          </span>
        )}
        {!queue && <StatusBadge status={action.status} />}
      </div>
    </>
  );
}

interface Props {
  label: string;
  actions: Action[];
  /** A queue offers the next card once one is decided. */
  queue?: boolean;
  empty: ReactNode;
  onScrolledTo?: (index: number) => void;
}

/** A list beside one card. Once a card is shown, only the person can put another in its place. */
export function ActionBrowser({ label, actions, queue, empty, onScrolledTo }: Props) {
  const [shown, setShown] = useState<Action>();
  const [first] = actions;
  if (!shown) {
    if (first) setShown(first);
    return empty;
  }
  const following = actions.find(({ id }) => id !== shown.id);
  const next = queue && (
    <Button
      // Someone else may decide the card while this person is typing to the agent.
      autoFocus={!document.activeElement?.closest('aside')}
      icon={following && ArrowDown}
      onPress={() => setShown(following)}
    >
      {following ? 'Next card' : 'Done'}
    </Button>
  );
  return (
    <div className="split">
      <div>
        {first ? (
          <VirtualList
            {...{ label, onScrolledTo }}
            items={actions}
            rowHeightPx={84}
            selected={shown.id}
            onSelect={(chosen) => setShown(actions.find(({ id }) => id === chosen))}
            textOf={titleOf}
          >
            {(action) => <Row {...{ action, queue }} />}
          </VirtualList>
        ) : (
          <p className="state muted">Nothing else is here.</p>
        )}
      </div>
      <div>
        <LiveCard key={shown.id} action={shown} onReplaced={setShown} next={next} />
      </div>
    </div>
  );
}
