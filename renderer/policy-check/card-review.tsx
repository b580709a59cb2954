import type { Manifest } from '../../gateway/contract/action.ts';
import {
  reviewDetail,
  type HistoryComparison,
  type PolicyReview,
  type Standing,
} from '../../gateway/contract/operations/analysis.ts';
import {
  describeHistory,
  describeNotReplayed,
  describeOpening,
  STANDING_NAMES,
} from '../../gateway/formats/describe-check.ts';
import { Exact } from '../components/exact.tsx';
import { Table, type Column } from '../components/table.tsx';
import { formatBriefly } from '../text/format.ts';
import { Report } from './report.tsx';

const CHANGE: Column<Record<'before' | 'after', Standing>>[] = [
  { header: 'Now', cell: ({ before }) => STANDING_NAMES[before] },
  { header: 'After', cell: ({ after }) => STANDING_NAMES[after] },
];

function NewlyPossible({ total, calls }: NonNullable<PolicyReview['newlyPossible']>) {
  return (
    <section className="stack-tight">
      <h3>Newly possible for agents</h3>
      {total === 0 ? (
        <p className="muted">Nothing.</p>
      ) : (
        <Table
          label="Newly possible for agents"
          rows={calls}
          columns={[
            { header: 'Operation', cell: ({ operation }) => operation },
            ...CHANGE,
            {
              header: 'Which calls',
              cell: (one) => <Exact>{describeOpening(one) || 'any'}</Exact>,
            },
          ]}
        />
      )}
      {total > calls.length && <p className="muted">And {total - calls.length} more.</p>}
    </section>
  );
}

function RecentCalls({ history }: { history: HistoryComparison }) {
  const { calls, different } = history;
  return (
    <section className="stack-tight">
      <h3>Recent calls</h3>
      <p className="muted">
        {describeHistory(history)} {different > calls.length && 'The latest are listed.'}{' '}
        {describeNotReplayed(history)}
      </p>
      {calls.length > 0 && (
        <Table
          label="Calls that would be decided differently"
          rows={calls}
          columns={[
            { header: 'Operation', cell: ({ operation }) => operation },
            ...CHANGE,
            { header: 'By', cell: ({ by }) => (by === 'agent' ? 'an agent' : 'a person') },
            { header: 'When', cell: ({ at }) => formatBriefly(at) },
          ]}
        />
      )}
    </section>
  );
}

/** What the checker found when this card was made. Other cards have nothing to show. */
export function CardReview({ manifest }: { manifest: Manifest }) {
  const review = reviewDetail.safeParse(manifest.preview.detail).data?.review;
  if (!review) return null;
  return (
    <>
      <section className="stack-tight">
        <h3>Policy check</h3>
        <Report brief report={review.check} />
      </section>
      {review.newlyPossible && <NewlyPossible {...review.newlyPossible} />}
      {review.history && <RecentCalls history={review.history} />}
    </>
  );
}
