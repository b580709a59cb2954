import { useMemo, useState } from 'react';
import type { ResultOf } from '../../gateway/contract/catalog.ts';
import type { Change } from '../../gateway/contract/knowledge/changes.ts';
import type { LinkShape } from '../../gateway/contract/knowledge/ontology.ts';
import { OPERATORS } from '../../gateway/contract/roles.ts';
import { Exact } from '../components/exact.tsx';
import { Checkbox } from '../components/fields.tsx';
import { Page, Section } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { Table } from '../components/table.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { propose } from '../gateway/propose.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { formatCount } from '../text/format.ts';
import { describeEnd, describeLink } from './describe-link.ts';
import { NoData } from './no-data.tsx';
import { OntologyGraph } from './ontology-graph.tsx';
import type { Place } from './place.ts';

type Found = ResultOf<'ontology.suggest'>;

function explain(change: Change, { types, links }: Found) {
  if (change.kind === 'set_key') {
    const description = types.find(({ name }) => name === change.type)?.evidence;
    return { label: `Key: ${describeEnd(change)}`, description };
  }
  if (change.kind !== 'add_link') return { label: change.kind };
  const description = links.find((link) => describeLink(link) === describeLink(change))?.evidence;
  return { label: `Link: ${describeLink(change)}`, description };
}

function Suggestions({ place, found }: { place: Place; found: Found }) {
  const operator = useHolds(OPERATORS);
  const [declined, setDeclined] = useState<string[]>([]);
  const all = found.changes.map((change) => ({ change, ...explain(change, found) }));
  const changes = all.filter(({ label }) => !declined.includes(label)).map(({ change }) => change);
  if (all.length === 0)
    return <p className="muted">No further keys or links were found in the data.</p>;
  return (
    <>
      <div className="suggestions">
        {all.map(({ label, description }) => (
          <Checkbox
            key={label}
            {...{ label, description }}
            isDisabled={!operator}
            isSelected={!declined.includes(label)}
            onChange={(on) =>
              setDeclined(on ? declined.filter((other) => other !== label) : [...declined, label])
            }
          />
        ))}
      </div>
      <div className="row form-foot">
        <TaskButton
          variant="primary"
          isDisabled={!operator || changes.length === 0}
          task={() => propose('ontology.correct', { ...place, changes })}
        >
          Accept {formatCount(changes.length, 'suggestion')}
        </TaskButton>
        {found.changesLeft ? (
          <span className="muted">{found.changesLeft} more will follow.</span>
        ) : null}
      </div>
    </>
  );
}

function Links({ place, links }: { place: Place; links: LinkShape[] }) {
  const operator = useHolds(OPERATORS);
  const remove = ({ from, to }: LinkShape) =>
    operator && (
      <TaskButton
        variant="quiet"
        task={() =>
          propose('ontology.correct', { ...place, changes: [{ kind: 'remove_link', from, to }] })
        }
      >
        Remove
      </TaskButton>
    );
  return (
    <Section title="Links">
      <Table
        label="Links"
        rows={links}
        rowKey={describeLink}
        columns={[
          { header: 'From', cell: ({ from }) => <Exact>{describeEnd(from)}</Exact> },
          { header: 'To', cell: ({ to }) => <Exact>{describeEnd(to)}</Exact> },
          { header: 'Actions', kind: 'actions', cell: remove },
        ]}
      />
    </Section>
  );
}

export function Ontology({ place }: { place: Place }) {
  const ontology = useOperation('ontology.get', place);
  const found = useOperation('ontology.suggest', place);
  const suggested = useMemo(
    () => found.data?.changes.filter((change) => change.kind === 'add_link') ?? [],
    [found.data],
  );
  return (
    <Loaded query={ontology}>
      {({ types, links }) =>
        types.length === 0 ? (
          <NoData title="No tables yet" />
        ) : (
          <Page>
            <OntologyGraph {...{ types, links, suggested }} />
            <Section
              title="Suggested keys and links"
              description="Found by comparing values. Suggested links are dashed above."
            >
              <Loaded query={found}>
                {(found) => <Suggestions place={place} found={found} />}
              </Loaded>
            </Section>
            {links.length > 0 && <Links place={place} links={links} />}
          </Page>
        )
      }
    </Loaded>
  );
}
