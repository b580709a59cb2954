import type { ResultOf } from '../../gateway/contract/catalog.ts';
import { describeQuery } from '../../gateway/formats/query-wording.ts';
import { Callout } from '../components/callout.tsx';
import { Exact } from '../components/exact.tsx';
import { Page } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { SavedHeading } from '../definitions/saved-heading.tsx';
import type { Workbench } from '../definitions/use-workbench.ts';
import { propose } from '../gateway/propose.ts';
import { useOperation } from '../gateway/use-operation.ts';
import type { Place } from '../knowledge/place.ts';
import { formatCount } from '../text/format.ts';
import type { DashboardDraft } from './dashboard-fields.tsx';
import { TileAnswer } from './tile-answer.tsx';

type Listed = ResultOf<'dashboard.list'>['dashboards'][number];

function TileView({
  place,
  name,
  tile,
}: {
  place: Place;
  name: string;
  tile: Listed['tiles'][number];
}) {
  const { title, kind, query, problem } = tile;
  const answer = useOperation(
    'dashboard.tile',
    problem ? undefined : { ...place, name, tile: title },
  );
  return (
    <section className={`panel stack-tight tile tile-${kind}`} aria-label={title}>
      <h3 title={describeQuery(query)}>
        <Exact>{title}</Exact>
      </h3>
      {problem ? (
        <Callout tone="failed" title="It cannot run.">
          <Exact>{problem}</Exact>
        </Callout>
      ) : (
        <Loaded query={answer}>{(answer) => <TileAnswer {...{ title, kind, answer }} />}</Loaded>
      )}
    </section>
  );
}

interface Props {
  place: Place;
  dashboard: Listed;
  bench: Workbench<DashboardDraft>;
}

export function DashboardDetail({ place, dashboard, bench }: Props) {
  const { name, description, published, withheld, tiles } = dashboard;
  const input = { kb: place.kb, name };
  const draft = { name, description, published, tiles };
  return (
    <Page>
      <SavedHeading
        bench={bench}
        saved={dashboard}
        drafts={withheld ? undefined : { edit: draft, copy: { ...draft, published: false } }}
        remove={() => propose('dashboard.delete', { ...input, published })}
        action={
          <TaskButton
            variant={published ? 'plain' : 'primary'}
            task={() => propose(published ? 'dashboard.unpublish' : 'dashboard.publish', input)}
          >
            {published ? 'Unpublish…' : 'Publish…'}
          </TaskButton>
        }
      >
        <div className="tiles">
          {tiles.map((tile) => (
            <TileView key={tile.title} {...{ place, name, tile }} />
          ))}
        </div>
        {withheld && (
          <Callout>
            Not shown: {formatCount(withheld, 'tile')} on data that you may not read.
          </Callout>
        )}
      </SavedHeading>
    </Page>
  );
}
