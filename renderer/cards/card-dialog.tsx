import { useEffect, useEffectEvent, useState } from 'react';
import { Dialog, Modal, ModalOverlay } from 'react-aria-components';
import { type Action, isPending } from '../../gateway/contract/action.ts';
import { Button } from '../components/button.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { submit } from '../gateway/call.ts';
import { useProgress } from '../gateway/progress.ts';
import { useOpenCard } from '../gateway/propose.ts';
import { useAction } from '../gateway/use-action.ts';
import { ActionCard } from './action-card.tsx';
import { endGuest } from './guest.tsx';
import { Working } from './outcome.tsx';

function OpenCard({ first, onClose }: { first: Action; onClose: (latest: Action) => void }) {
  const [shown, setShown] = useState(first);
  const action = useAction(shown.id, shown).data ?? shown;
  function close() {
    endGuest();
    onClose(action);
  }

  // A card that was waiting closes when it has run or been rejected. A failure stays to be read.
  const over =
    isPending(shown.status) && (action.status === 'executed' || action.status === 'rejected');
  const onOver = useEffectEvent(close);
  useEffect(() => {
    if (over) onOver();
  }, [over]);

  const later =
    action.status === 'awaiting_approval' ? 'Decide later' : 'Let it run in the background';
  const leave = <Button onPress={close}>{isPending(action.status) ? later : 'Close'}</Button>;
  return (
    <ModalOverlay className="overlay" isOpen onOpenChange={close}>
      <Modal className="modal modal-wide">
        <Dialog className="card-dialog" aria-label="Review a change">
          <ActionCard action={action} onReplaced={setShown} leave={leave} />
        </Dialog>
      </Modal>
    </ModalOverlay>
  );
}

function CancelPreview({ id }: { id: string }) {
  if (useAction(id).data?.status !== 'preparing') return null;
  return <TaskButton task={() => submit('action.cancel', { id })}>Cancel this</TaskButton>;
}

/** A call that has not been answered has no id yet, so this follows the latest action at work. */
function Preparing() {
  const id = useProgress((all) => all.at(-1)?.id);
  return (
    <div className="panel preparing row" role="status">
      <div className="grow">
        <Working id={id} label="Working out the exact effect" />
      </div>
      {id !== undefined && <CancelPreview id={id} />}
    </div>
  );
}

/** Shows the card that `openCard` or `propose` asked for. */
export function CardDialog() {
  const { card, preparing } = useOpenCard();
  if (card) return <OpenCard key={card.action.id} first={card.action} onClose={card.onClose} />;
  return preparing > 0 && <Preparing />;
}
