import type { ResultOf } from '../../gateway/contract/catalog.ts';
import { policyDiff } from '../../gateway/formats/policy-diff.ts';
import type { Policy } from '../../gateway/contract/policy.ts';
import { Diff } from '../cards/diff.tsx';
import { Badge } from '../components/badge.tsx';
import { JsonDetails } from '../components/details.tsx';
import { Facts } from '../components/facts.tsx';
import { ListAndDetail } from '../components/list-and-detail.tsx';
import { Page, Section } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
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

function Revision({ latest, entry }: { latest: Latest; entry: Latest['history'][number] }) {
  const { revision, author, hash } = entry;
  const query = useOperation('policy.get', { revision });
  const earlier = latest.history.map((other) => other.revision).filter((other) => other < revision);
  return (
    <Loaded query={query}>
      {({ policy }) => (
        <Page>
          <Section
            title={`Revision ${revision}`}
            actions={
              revision !== latest.revision && (
                <TaskButton task={() => propose('policy.set', policy)}>Go back to this…</TaskButton>
              )
            }
          >
            <Facts facts={{ Author: author, Hash: <code>{hash}</code> }} />
            {earlier.length > 0 ? (
              <Changes from={Math.max(...earlier)} to={policy} />
            ) : (
              <p className="muted">The workspace began with this policy.</p>
            )}
            <JsonDetails summary="The whole policy" value={policy} />
          </Section>
        </Page>
      )}
    </Loaded>
  );
}

export function Revisions({ latest }: { latest: Latest }) {
  const entries = latest.history
    .toSorted((a, b) => b.revision - a.revision)
    .map((entry) => ({ ...entry, id: String(entry.revision) }));
  return (
    <ListAndDetail
      label="Revisions"
      items={entries}
      rowHeightPx={60}
      textOf={({ id }) => `Revision ${id}`}
      empty={null}
      detail={(entry) => <Revision {...{ latest, entry }} />}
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
    </ListAndDetail>
  );
}
