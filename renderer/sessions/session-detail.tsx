import { FileDown, Plus } from 'lucide-react';
import { useState } from 'react';
import { ADMINS, APPROVERS, AUDITORS } from '../../gateway/contract/roles.ts';
import { Button } from '../components/button.tsx';
import { Exact } from '../components/exact.tsx';
import { Facts } from '../components/facts.tsx';
import { Page, Section } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { Table } from '../components/table.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { call } from '../gateway/call.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { useWindowState } from '../gateway/window-state.ts';
import { formatInstant, formatNumber, humanise } from '../text/format.ts';
import { describeTerms, isLive, nameOf, type Session } from './describe.ts';
import { exportRegister } from './export-register.ts';
import { GrantDialog, GrantRequests } from './grant-dialog.tsx';
import { SessionTranscript } from './session-transcript.tsx';

function PreApprovals({
  session,
  mine,
  mayRevoke,
}: {
  session: Session;
  mine: boolean;
  mayRevoke: boolean;
}) {
  const list = useOperation('preapproval.list', { session: session.id });
  const allowed = useOperation('workspace.status', {}).data?.preApprovals;
  const mayGrant = useHolds(APPROVERS) && mine && allowed && session.taintedBy.length === 0;
  const [granting, setGranting] = useState(false);
  const grant = mayGrant && (
    <Button icon={Plus} onPress={() => setGranting(true)}>
      Pre-approve…
    </Button>
  );
  const revoke = ({ id }: { id: string }) =>
    mayRevoke && (
      <TaskButton task={() => call('preapproval.revoke', { grant: id })}>Take back</TaskButton>
    );
  return (
    <Section title="Pre-approvals" actions={grant}>
      {mayGrant && <GrantRequests session={session} />}
      <Loaded query={list}>
        {({ grants }) =>
          grants.length === 0 ? (
            <p className="muted">
              {allowed ? 'None. Each live change gets its own card.' : 'The policy allows none.'}
            </p>
          ) : (
            <Table
              label="Pre-approvals"
              rows={grants}
              rowKey={({ id }) => id}
              columns={[
                {
                  header: 'Runs without a card',
                  cell: (terms) => <Exact>{describeTerms(terms)}</Exact>,
                },
                { header: 'Used', kind: 'number', cell: ({ used }) => formatNumber(used) },
                { header: 'Actions', kind: 'actions', cell: revoke },
              ]}
            />
          )
        }
      </Loaded>
      {granting && <GrantDialog session={session.id} onClose={() => setGranting(false)} />}
    </Section>
  );
}

export function SessionDetail({ session }: { session: Session }) {
  const { id, owner, scopes, openedAt, closedAt, expiresAt, taintedBy } = session;
  const mine = useWindowState((state) => state.window?.user === owner);
  const mayRevoke = useHolds(ADMINS) || mine;
  const mayAudit = useHolds(AUDITORS);
  const live = isLive(session);
  return (
    <Page>
      <Section title={nameOf(session)}>
        <Facts
          facts={{
            Owner: owner,
            Scopes: scopes.map(humanise).join(', '),
            Opened: formatInstant(openedAt),
            [live ? 'Expires' : 'Ended']: formatInstant(closedAt ?? expiresAt),
            'Untrusted text': taintedBy.length ? (
              <Exact>{`Read from ${taintedBy.join(', ')}`}</Exact>
            ) : (
              'None read'
            ),
            Id: <code>{id}</code>,
          }}
        />
        <div className="row">
          <TaskButton variant="primary" icon={FileDown} task={() => exportRegister(id)}>
            Export the register…
          </TaskButton>
          {live && mayRevoke && (
            <TaskButton task={() => call('session.close', { session: id })}>
              Close and revoke the key
            </TaskButton>
          )}
        </div>
      </Section>
      {live && <PreApprovals {...{ session, mine, mayRevoke }} />}
      {mayAudit && <SessionTranscript session={id} />}
    </Page>
  );
}
