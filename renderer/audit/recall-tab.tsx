import { FileSearch, Undo2 } from 'lucide-react';
import type { InputOf, ResultOf } from '../../gateway/contract/catalog.ts';
import { OPERATORS } from '../../gateway/contract/roles.ts';
import { StatusBadge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { Callout } from '../components/callout.tsx';
import { Exact } from '../components/exact.tsx';
import { Page, Section } from '../components/screen.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { Table } from '../components/table.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { useShowMore } from '../components/use-show-more.tsx';
import { ListAndDetail } from '../components/list-and-detail.tsx';
import { propose } from '../gateway/propose.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { formatCount, formatInstant } from '../text/format.ts';
import { showCard } from './show-card.ts';

type Recalled = ResultOf<'recall.get'>;
type Change = Recalled['sessions'][number]['changes'][number];
type OnSession = { onSession: (session: string) => void };

function fateOf({ inPlan, status }: Change): string {
  if (inPlan) return 'The plan undoes it';
  if (status === 'executed') return 'Not in the plan';
  return status === 'awaiting_approval' ? 'Read it with care, or reject it' : '';
}

function Changes({ changes }: { changes: Change[] }) {
  if (changes.length === 0) return <p className="muted">It changed nothing afterwards.</p>;
  return (
    <Table
      label="Changes"
      rows={changes}
      columns={[
        {
          header: 'Change',
          cell: ({ id, description, operation }) => (
            <TaskButton variant="link" task={() => showCard(id)}>
              <Exact>{description ?? operation}</Exact>
            </TaskButton>
          ),
        },
        { header: 'State', cell: ({ status }) => <StatusBadge status={status} /> },
        { header: 'Recall', cell: fateOf },
      ]}
    />
  );
}

function Findings({ sessions, plan, beyondPlan, onSession }: Recalled & OnSession) {
  const mayUndo = useHolds(OPERATORS);
  const { shown, more } = useShowMore(sessions, 'session');
  const undo = plan && mayUndo && (
    <TaskButton variant="primary" icon={Undo2} task={() => propose('plan.submit', plan)}>
      Undo {formatCount(plan.steps.length, 'change')}…
    </TaskButton>
  );
  return (
    <Page>
      <Callout title={`${formatCount(sessions.length, 'session')} saw this source.`} action={undo}>
        {plan ? 'One plan takes back what they changed afterwards.' : 'There is nothing to undo.'}
        {plan && !mayUndo && ' An admin can submit it.'}
        {beyondPlan > 0 && ` ${formatCount(beyondPlan, 'older change')} will need another plan.`}
      </Callout>
      {shown.map(({ id, owner, firstShownAt, changes, partlyExpired }) => (
        <Section
          key={id}
          title={<Exact>{`${owner}’s agent`}</Exact>}
          description={`First shown it on ${formatInstant(firstShownAt)}`}
          actions={<Button onPress={() => onSession(id)}>Show its events</Button>}
        >
          {partlyExpired && (
            <p>Retention has removed some of what it did. Look for that in an exported log.</p>
          )}
          {(!partlyExpired || changes.length > 0) && <Changes changes={changes} />}
        </Section>
      ))}
      {more}
    </Page>
  );
}

function Recall({ kb, source, onSession }: InputOf<'recall.get'> & OnSession) {
  const query = useOperation('recall.get', { kb, source });
  return <Loaded query={query}>{(found) => <Findings {...found} onSession={onSession} />}</Loaded>;
}

export function RecallTab({ onSession }: OnSession) {
  const empty = (
    <Empty icon={FileSearch} title="No agent has been shown a source yet">
      If a document or table proves wrong or hostile, find here who saw it and what they changed.
    </Empty>
  );
  return (
    <Loaded query={useOperation('recall.sources', {})}>
      {({ sources }) => (
        <ListAndDetail
          label="Sources"
          items={sources.map((item) => ({ ...item, id: JSON.stringify([item.kb, item.source]) }))}
          rowHeightPx={56}
          textOf={({ source }) => source}
          empty={empty}
          detail={(item) => <Recall {...item} onSession={onSession} />}
        >
          {({ kb, source, sessions }) => (
            <>
              <strong className="truncate">
                <Exact>{source}</Exact>
              </strong>
              <span className="muted small truncate">
                <Exact>{kb}</Exact> · {formatCount(sessions, 'session')}
              </span>
            </>
          )}
        </ListAndDetail>
      )}
    </Loaded>
  );
}
