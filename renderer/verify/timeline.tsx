import { manifest as manifestSchema } from '../../gateway/contract/action.ts';
import { describeActor, describeEvent } from '../../gateway/formats/describe-event.ts';
import type { ShownEvent } from '../../gateway/verifier/report.ts';
import { Diff } from '../cards/diff.tsx';
import { Details, JsonDetails } from '../components/details.tsx';
import { Exact } from '../components/exact.tsx';
import { Table } from '../components/table.tsx';
import { useShowMore } from '../components/use-show-more.tsx';
import { formatInstant } from '../text/format.ts';

function AttachedCard({ manifest }: { manifest: unknown }) {
  const card = manifestSchema.safeParse(manifest).data;
  return (
    <Details summary={<Exact>{`Card: ${card?.description ?? ''}`}</Exact>}>
      <div className="stack-tight">
        {card && <Diff entries={card.preview.diff} />}
        <JsonDetails summary="The whole card" value={manifest} />
      </div>
    </Details>
  );
}

function What({ shown }: { shown: ShownEvent }) {
  const { manifest, released } = shown;
  return (
    <div className="wrap">
      <Exact>{describeEvent(shown)}</Exact>
      {manifest && <AttachedCard manifest={manifest} />}
      {typeof released === 'string' && (
        <Details summary="The exact text that was released">
          <pre className="code-block" tabIndex={0}>
            <Exact>{released}</Exact>
          </pre>
        </Details>
      )}
    </div>
  );
}

export function Timeline({
  events,
  users,
}: {
  events: ShownEvent[];
  users: Record<string, string>;
}) {
  const { shown, more } = useShowMore(events, 'event');
  return (
    <div className="stack-tight verify-timeline">
      <Table
        label="Timeline"
        rows={shown}
        rowKey={({ event }) => event.seq}
        columns={[
          { header: 'Event', kind: 'number', cell: ({ event }) => event.seq },
          {
            header: 'When',
            cell: ({ event }) => (
              <time dateTime={event.at} title={event.at}>
                {formatInstant(event.at)}
              </time>
            ),
          },
          {
            header: 'Who',
            cell: ({ event }) => <Exact>{describeActor(event.actor, users)}</Exact>,
          },
          { header: 'What', cell: (event) => <What shown={event} /> },
        ]}
      />
      {more}
    </div>
  );
}
