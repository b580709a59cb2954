import { ScrollText, X } from 'lucide-react';
import { useState } from 'react';
import type { InputOf } from '../../gateway/contract/catalog.ts';
import { describeActor, describeEvent } from '../../gateway/formats/describe-event.ts';
import { Button } from '../components/button.tsx';
import { Exact } from '../components/exact.tsx';
import { Select } from '../components/fields.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { ListAndDetail } from '../components/list-and-detail.tsx';
import { call } from '../gateway/call.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { usePages } from '../gateway/use-pages.ts';
import { formatBriefly, formatCount } from '../text/format.ts';
import { EventDetail } from './event-detail.tsx';
import { ALL_DAYS, PeriodFields, periodOf } from './period-fields.tsx';

type Filter = InputOf<'audit.list'>;

const KINDS: { id: string; label: string; filter: Filter }[] = [
  { id: 'all', label: 'All events', filter: {} },
  { id: 'calls', label: 'Calls', filter: { types: ['call'] } },
  { id: 'denied', label: 'Denied calls', filter: { verdict: 'deny' } },
  {
    id: 'approvals',
    label: 'Approvals',
    filter: { types: ['action.approved', 'action.preapproved', 'grant.'] },
  },
  { id: 'outcomes', label: 'Outcomes', filter: { types: ['action.finished'] } },
  { id: 'sessions', label: 'Sessions', filter: { types: ['session.'] } },
  { id: 'users', label: 'Users and sign-ins', filter: { types: ['user.', 'recovery.'] } },
  {
    id: 'rules',
    label: 'Policy, keys and switches',
    filter: {
      types: [
        'policy.',
        'catalog.',
        'connector.',
        'tool.',
        'extension.',
        'publisher.',
        'key.',
        'agent.',
        'listener.',
        'model.',
        'stop.',
        'epoch.',
        'clock.',
      ],
    },
  },
  {
    id: 'exports',
    label: 'Exports and retention',
    filter: { types: ['log.', 'register.', 'backup.'] },
  },
];

interface EventsProps {
  filter: Filter;
  users: Record<string, string>;
  onSession: (session: string) => void;
}

function Events({ filter, users, onSession }: EventsProps) {
  const pages = usePages(['audit.list', filter], async ({ before, limit }) => {
    const page = { limit, before: before === undefined ? undefined : Number(before) };
    const { events } = await call('audit.list', { ...filter, ...page });
    return events.map((named) => ({ id: String(named.event.seq), named }));
  });
  return (
    <Loaded query={pages}>
      {(items) => (
        <ListAndDetail
          key={JSON.stringify(filter)}
          label="Events"
          items={items}
          rowHeightPx={56}
          onScrolledTo={pages.scrolledTo}
          textOf={({ named }) => describeEvent(named)}
          empty={<Empty icon={ScrollText} title="No event matches" />}
          detail={({ named }) => <EventDetail {...{ named, users, onSession }} />}
        >
          {({ named }) => (
            <>
              <span className="truncate">
                <Exact>{describeEvent(named)}</Exact>
              </span>
              <span className="muted small truncate">
                <Exact>{describeActor(named.event.actor, users)}</Exact> ·{' '}
                {formatBriefly(named.event.at)}
              </span>
            </>
          )}
        </ListAndDetail>
      )}
    </Loaded>
  );
}

export function LogTab({
  session,
  onSession,
}: {
  session?: string;
  onSession: (session?: string) => void;
}) {
  const [kind, setKind] = useState('all');
  const [who, setWho] = useState('anyone');
  const [days, setDays] = useState(ALL_DAYS);
  const { users = {}, size, prunedBefore } = useOperation('audit.list', { limit: 1 }).data ?? {};
  const actors = Object.entries({
    anyone: 'Anyone',
    agents: 'Agents',
    system: 'The gateway',
    ...users,
  });
  const filter = {
    ...KINDS.find(({ id }) => id === kind)?.filter,
    ...periodOf(days),
    session,
    actor: who === 'anyone' ? undefined : who,
  };
  return (
    <>
      <div className="row audit-filters">
        <Select hideLabel label="Kind of event" options={KINDS} value={kind} onChange={setKind} />
        <Select
          hideLabel
          label="Who acted"
          options={actors.map(([id, label]) => ({ id, label }))}
          value={who}
          onChange={setWho}
        />
        <div className="row audit-days">
          <PeriodFields value={days} onChange={setDays} />
        </div>
        {session && (
          <Button icon={X} onPress={() => onSession(undefined)}>
            Only {session}
          </Button>
        )}
        <span className="grow" />
        <span className="muted small">
          {size !== undefined && `${formatCount(size, 'event')} in all`}
          {!!prunedBefore && `; most before ${prunedBefore} have expired`}
        </span>
      </div>
      <Events {...{ filter, users, onSession }} />
    </>
  );
}
