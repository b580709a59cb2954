import { ADMINS } from '../../gateway/contract/roles.ts';
import { Button } from '../components/button.tsx';
import { Callout } from '../components/callout.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { call } from '../gateway/call.ts';
import { propose } from '../gateway/propose.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { AlertBanners } from '../monitors/alert-banners.tsx';
import { formatInstant } from '../text/format.ts';
import { goTo } from './navigation.ts';

/** States of the whole workspace that nobody should be able to miss. */
export function Banners() {
  const { data: status, dataUpdatedAt } = useOperation('workspace.status', {});
  const admin = useHolds(ADMINS);
  if (!status) return null;
  return (
    <div className="banners">
      {status.stopped && (
        <Callout
          tone="failed"
          title="The emergency stop is on."
          action={
            admin && (
              <TaskButton task={() => propose('emergency.lift', {})}>Lift the stop…</TaskButton>
            )
          }
        >
          No agent runs and nothing changes until an admin lifts it.
        </Callout>
      )}
      {status.clockUnconfirmed && (
        <Callout
          tone="waiting"
          title="The clock jumped forward."
          action={
            admin && (
              <TaskButton task={() => call('clock.confirm', {})}>The clock is right</TaskButton>
            )
          }
        >
          It says {formatInstant(new Date(dataUpdatedAt).toISOString())}. Nothing is deleted until
          an admin confirms that.
        </Callout>
      )}
      {status.needsSecondApprover && (
        <Callout
          tone="waiting"
          title="Nobody can approve your changes."
          action={
            admin &&
            status.needsSecondApprover === 'at_setup' && (
              <Button onPress={() => goTo('users')}>Go to Users</Button>
            )
          }
        >
          Self-approval is off and there is only one approver.{' '}
          {status.needsSecondApprover === 'at_setup'
            ? 'Add a second one.'
            : 'To add a second, sign out and choose “Use the recovery code”.'}
        </Callout>
      )}
      <AlertBanners />
    </div>
  );
}
