import { useState } from 'react';
import type { ResultOf } from '../../gateway/contract/catalog.ts';
import { policyDiff } from '../../gateway/formats/policy-diff.ts';
import type { Policy } from '../../gateway/contract/policy.ts';
import { Diff } from '../cards/diff.tsx';
import { Badge } from '../components/badge.tsx';
import { JsonDetails } from '../components/details.tsx';
import { Facts } from '../components/facts.tsx';
import { Page, Section } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { VirtualList } from '../components/virtual-list.tsx';
import { propose } from '../gateway/propose.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { formatInstant } from '../text/format.ts';

type Latest = ResultOf<'policy.get'>;

function Changes({ from, to }: { from: number; to: Policy }) {
  const before = useOperation('policy.get', { revision: from });
  return (
    <Loaded query={before}>{({ policy }) => <Diff entries={policyDiff(policy, to)} />}</Loaded>
  );
}

export function Revisions({ latest }: { latest: Latest }) {
  const [chosen, setChosen] = useState(latest.revision);
  const query = useOperation('policy.get', { revision: chosen });
  const entries = latest.history
    .toSorted((a, b) => b.revision - a.revision)
    .map((entry) => ({ ...entry, id: String(entry.revision) }));
  const index = entries.findIndex(({ revision }) => revision === chosen);
  const [entry, previous] = [entries[index], entries[index + 1]];
  return (
    <div className="split">
      <div>
        <VirtualList
          label="Revisions"
          items={entries}
          rowHeightPx={60}
          selected={entry?.id}
          onSelect={(id) => setChosen(Number(id))}
          textOf={({ id }) => id}
        >
          {({ revision, author, at }) => (
            <>
              <div className="row">
                <strong className="grow">Revision {revision}</strong>
                {revision === latest.revision && <Badge tone="good">In force</Badge>}
              </div>
              <span className="muted small truncate">
                {author} · {formatInstant(at)}
              </span>
            </>
          )}
        </VirtualList>
      </div>
      <div>
        <Loaded query={query}>
          {({ policy }) => (
            <Page>
              <Section
                title={`Revision ${chosen}`}
                actions={
                  chosen !== latest.revision && (
                    <TaskButton task={() => propose('policy.set', policy)}>
                      Go back to this…
                    </TaskButton>
                  )
                }
              >
                <Facts facts={{ Author: entry?.author, Hash: <code>{entry?.hash}</code> }} />
                {previous ? (
                  <Changes from={previous.revision} to={policy} />
                ) : (
                  <p className="muted">The workspace began with this policy.</p>
                )}
                <JsonDetails summary="The whole policy" value={policy} />
              </Section>
            </Page>
          )}
        </Loaded>
      </div>
    </div>
  );
}
