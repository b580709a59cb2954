import { FileDown } from 'lucide-react';
import type { Action } from '../../gateway/contract/action.ts';
import { BACKFILL } from '../../gateway/contract/knowledge/extraction.ts';
import { titleOf } from '../cards/describe.ts';
import { Working } from '../cards/outcome.tsx';
import { StatusBadge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { Callout } from '../components/callout.tsx';
import { Exact } from '../components/exact.tsx';
import { Section } from '../components/screen.tsx';
import { type Column, Table } from '../components/table.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { useShowMore } from '../components/use-show-more.tsx';
import { isRunning, resultOf } from '../gateway/call.ts';
import { openCard } from '../gateway/propose.ts';
import { useOperation } from '../gateway/use-operation.ts';
import type { Place } from '../knowledge/place.ts';
import { isLive, type Session } from '../sessions/describe.ts';
import { exportRegister } from '../sessions/export-register.ts';
import { formatCount, formatInstant } from '../text/format.ts';
import { showExtracted } from './show-extracted.ts';

const MOST = 1000;

function extracts({ operation, manifest }: Action): boolean {
  return (
    operation === BACKFILL || Boolean(manifest?.steps?.some((step) => step.operation === BACKFILL))
  );
}

/** The extractions that wait for approval or are running. */
export function UnderWay({ kb }: { kb: string }) {
  const { data } = useOperation('action.list', {
    statuses: ['awaiting_approval', 'resume_pending', 'dispatching'],
    limit: MOST,
  });
  const runs = data?.actions.filter((action) => action.kb === kb && extracts(action)) ?? [];
  if (runs.length === 0) return null;
  return (
    <Section title="Under way">
      {runs.map((action) => (
        <div key={action.id} className="panel stack-tight">
          <div className="row">
            <p className="grow wrap">
              <Exact>{titleOf(action)}</Exact>
            </p>
            <StatusBadge status={action.status} />
            <Button onPress={() => void openCard(action)}>Show the card</Button>
          </div>
          {isRunning(action) && <Working id={action.id} label="Reading passages" />}
        </div>
      ))}
    </Section>
  );
}

/** The latest run whose rows wait on another branch: it may have ended while nobody was looking. */
export function Landed({ place: { kb, branch } }: { place: Place }) {
  const branches = useOperation('branch.list', { kb }).data?.branches ?? [];
  const done = useOperation('action.list', { statuses: ['executed'] }).data?.actions ?? [];
  const [latest] = done
    .filter((action) => action.kb === kb && action.operation === BACKFILL && action.result)
    .map((action) => resultOf<typeof BACKFILL>(action))
    .filter((run) => run.branch !== branch && branches.some(({ name }) => name === run.branch));
  if (!latest) return null;
  const show = <TaskButton task={() => showExtracted(latest)}>Show the table</TaskButton>;
  return (
    <Callout tone="good" action={show}>
      <Exact>{`${latest.type} was extracted, with ${formatCount(latest.rows, 'row')}, on the branch ${latest.branch}.`}</Exact>
    </Callout>
  );
}

const COLUMNS: Column<Session>[] = [
  { header: 'Started', cell: ({ openedAt }) => formatInstant(openedAt) },
  { header: 'For', cell: ({ owner }) => owner },
  {
    header: 'Ended',
    cell: (session) =>
      isLive(session) ? 'Still reading' : formatInstant(session.closedAt ?? session.expiresAt),
  },
  {
    header: 'Actions',
    kind: 'actions',
    cell: ({ id }) => (
      <TaskButton icon={FileDown} task={() => exportRegister(id)}>
        Export the register…
      </TaskButton>
    ),
  },
];

export function Registers({ kb }: { kb: string }) {
  const sessions = useOperation('session.list', { limit: MOST }).data?.sessions ?? [];
  const { shown, more } = useShowMore(
    sessions.filter((one) => one.kb === kb && one.kind === 'drawer' && one.client === 'extraction'),
    'register',
  );
  if (shown.length === 0) return null;
  return (
    <Section
      title="Registers"
      description="Each run has its own signed record of every passage that the model was shown."
    >
      <Table label="Registers" columns={COLUMNS} rows={shown} rowKey={({ id }) => id} />
      {more}
    </Section>
  );
}
