import { Check, UserRoundCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Action } from '../../gateway/contract/action.ts';
import { catalog } from '../../gateway/contract/catalog.ts';
import { grantableClasses } from '../../gateway/formats/grantable.ts';
import { mayApprove } from '../../gateway/formats/role-rules.ts';
import { Button } from '../components/button.tsx';
import { Callout, ErrorCallout } from '../components/callout.tsx';
import { FormDialog } from '../components/dialog.tsx';
import { TextField } from '../components/fields.tsx';
import { submit } from '../gateway/call.ts';
import { useAsGuest } from '../gateway/use-action.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { useTask } from '../gateway/use-task.ts';
import { GrantDialog } from '../sessions/grant-dialog.tsx';
import { GuestPassphrase } from '../users/change-passphrase.tsx';
import type { CardProps } from './action-card.tsx';
import { endGuest, GuestBar, GuestSignIn } from './guest.tsx';
import { ReasonDialog } from './reason-dialog.tsx';
import { useSteady } from './use-steady.ts';

const GRANTABLE = grantableClasses(catalog);

function RejectDialog({ action, onClose }: { action: Action; onClose: () => void }) {
  const [reason, setReason] = useState('');
  const asGuest = useAsGuest();
  const reject = () =>
    submit('approval.reject', { id: action.id, reason: reason.trim() || undefined }, { asGuest });
  return (
    <FormDialog title="Reject this change" submitLabel="Reject" onSubmit={reject} onClose={onClose}>
      <TextField
        label="Reason"
        description={
          action.session
            ? 'The agent is told this, so that it can do better.'
            : 'It is kept with the card.'
        }
        autoFocus
        value={reason}
        onChange={setReason}
      />
    </FormDialog>
  );
}

interface Props extends CardProps {
  /** Of the manifest on screen, which is the one that gets signed. */
  digest: string;
  leave?: ReactNode;
}

export function Decision({ action, digest, leave, onReplaced }: Props) {
  const asGuest = useAsGuest();
  const decider = useOperation('user.current', {}, { asGuest }).data;
  const status = useOperation('workspace.status', {}).data;
  const [dialog, setDialog] = useState<'reject' | 'guest' | 'grant' | 'reason'>();
  const close = () => setDialog(undefined);
  const approve = useTask(() => submit('approval.approve', { id: action.id, digest }, { asGuest }));
  const steady = useSteady(decider && status && `${digest} ${decider.id}`);
  if (!decider || !status) return null;
  if (decider.provisional) return asGuest && <GuestPassphrase onLeave={endGuest} />;

  const own = decider.name === action.owner;
  // Until a second approver exists, the first admin has to approve the card that adds one.
  const enrolling = status.needsSecondApprover === 'at_setup' && action.operation === 'user.create';
  const canApprove = mayApprove(decider) && (!own || status.selfApproval || enrolling);
  const { session, commitClass } = action;
  const grantable =
    commitClass !== undefined && action.rule !== 'tainted_draft' && GRANTABLE.includes(commitClass);
  const canGrant = canApprove && own && !asGuest && status.preApprovals && grantable;

  return (
    <footer className="card-footer">
      <GuestBar />
      {own && canApprove && status.selfApproval && (
        <Callout tone="waiting" title="Self-approval.">
          You are deciding {session ? 'your own agent’s' : 'your own'} request, which{' '}
          <code>{status.selfApprovalSetting}</code> allows.
        </Callout>
      )}
      {!canApprove && (
        <Callout title="Someone else must approve this.">
          {mayApprove(decider) ? (
            <>
              Self-approval is turned off by <code>{status.selfApprovalSetting}</code>.
            </>
          ) : (
            `${decider.name} is not an approver.`
          )}
        </Callout>
      )}
      <ErrorCallout error={approve.error} />
      <div className="row">
        {leave}
        {own && !canApprove && !asGuest && !session && (
          <Button variant="quiet" onPress={() => setDialog('reason')}>
            Add your reason…
          </Button>
        )}
        <span className="grow" />
        {canGrant && session && (
          <Button variant="quiet" onPress={() => setDialog('grant')}>
            Pre-approve…
          </Button>
        )}
        <Button isDisabled={approve.isPending} onPress={() => setDialog('reject')}>
          Reject…
        </Button>
        {canApprove ? (
          <Button
            variant="primary"
            icon={Check}
            isDisabled={!steady}
            isPending={approve.isPending}
            onPress={() => approve.mutate()}
          >
            {asGuest ? `Approve as ${decider.name}` : 'Approve'}
          </Button>
        ) : (
          <Button variant="primary" icon={UserRoundCheck} onPress={() => setDialog('guest')}>
            Approver signs in…
          </Button>
        )}
      </div>
      {dialog === 'reject' && <RejectDialog action={action} onClose={close} />}
      {dialog === 'reason' && <ReasonDialog {...{ action, onReplaced }} onClose={close} />}
      {dialog === 'guest' && <GuestSignIn onClose={close} />}
      {dialog === 'grant' && session && commitClass && (
        <GrantDialog session={session} terms={{ commitClass }} onClose={close} />
      )}
    </footer>
  );
}
