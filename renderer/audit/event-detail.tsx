import { describeActor, describeEvent } from '../../gateway/formats/describe-event.ts';
import type { NamedEvent } from '../../gateway/formats/evidence-files.ts';
import { Button } from '../components/button.tsx';
import { JsonDetails } from '../components/details.tsx';
import { Exact } from '../components/exact.tsx';
import { Facts } from '../components/facts.tsx';
import { Page, Section } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import { exportRegister } from '../sessions/export-register.ts';
import { formatInstant } from '../text/format.ts';
import { Timeline } from '../verify/timeline.tsx';
import { showCard } from './show-card.ts';

/** Each event of one action, from its call to its outcome. */
function Lineage({ action, title }: { action: string; title: string }) {
  const query = useOperation('audit.list', { action });
  return (
    <Loaded query={query}>
      {({ events, users }) => {
        const lineage = events.toReversed();
        const [next] = lineage.flatMap(
          ({ event }) => ('followedBy' in event && event.followedBy) || [],
        );
        const card = lineage.some(({ event }) => event.type === 'action.parked') && (
          <TaskButton task={() => showCard(action)}>Show the card</TaskButton>
        );
        return (
          <>
            <Section title={title} actions={card}>
              <Timeline events={lineage} users={users} />
            </Section>
            {next && <Lineage action={next} title="Undone or replaced by" />}
          </>
        );
      }}
    </Loaded>
  );
}

interface Props {
  named: NamedEvent;
  users: Record<string, string>;
  onSession: (session: string) => void;
}

export function EventDetail({ named, users, onSession }: Props) {
  const { seq, at, actor, session, action } = named.event;
  const actions = session && (
    <TaskButton task={() => exportRegister(session)}>Export the register…</TaskButton>
  );
  return (
    <Page>
      <Section
        title={<Exact>{describeEvent(named)}</Exact>}
        description={`Event ${seq}`}
        actions={actions}
      >
        <Facts
          facts={{
            Who: <Exact>{describeActor(actor, users)}</Exact>,
            When: formatInstant(at),
            Session: session && (
              <Button variant="link" onPress={() => onSession(session)}>
                {session}
              </Button>
            ),
          }}
        />
        <JsonDetails summary="As it is logged" value={named} />
      </Section>
      {action && <Lineage action={action} title="Lineage of its action" />}
    </Page>
  );
}
