import './query.css';
import { FileDown, TextSearch } from 'lucide-react';
import { create } from 'zustand';
import type { Query } from '../../gateway/contract/knowledge/query.ts';
import { Callout } from '../components/callout.tsx';
import { Exact } from '../components/exact.tsx';
import { Empty, Loading } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import { exportRows } from '../knowledge/export-rows.ts';
import type { Place } from '../knowledge/place.ts';
import { pageOf } from '../knowledge/use-rows.ts';
import { isFinished } from '../query-builder/finished-query.ts';
import { QueryBuilder } from '../query-builder/query-builder.tsx';
import { useSettled } from '../query-builder/use-settled.ts';
import { AnswerGrid } from './answer-grid.tsx';
import { KeepMenu } from './keep-menu.tsx';

/** By knowledgebase, and outside the page, so that a look at another tab or branch loses nothing. */
const useQueries = create(() => new Map<string, Query>());

interface AnswerProps {
  place: Place;
  typed: Query | undefined;
  onChange: (query: Query) => void;
}

function Answer({ place, typed, onChange }: AnswerProps) {
  const query = useSettled(typed);
  const input = isFinished(query) ? pageOf({ ...place, ...query }, 0) : undefined;
  const { data, error } = useOperation('ontology.query', input);
  if (!isFinished(query)) {
    return (
      <Empty icon={TextSearch} title={query ? 'A field is still blank' : 'Ask the data'}>
        {query
          ? 'Fill it in, or remove its line.'
          : 'Choose a table, then filter it, follow its links, group it or total it. Nothing is changed.'}
      </Empty>
    );
  }
  if (error) {
    return (
      <div className="query-pane">
        <Callout tone="failed">
          <Exact>{error.message}</Exact>
        </Callout>
      </div>
    );
  }
  if (!data) return <Loading />;
  const actions = (
    <>
      <KeepMenu answer={data} {...{ place, query }} />
      <TaskButton variant="quiet" icon={FileDown} task={() => exportRows({ ...place, ...query })}>
        Export…
      </TaskButton>
    </>
  );
  return (
    <AnswerGrid
      key={JSON.stringify(input)}
      firstPage={data}
      onSort={(sort) => onChange({ ...(typed ?? query), sort: sort && [sort] })}
      {...{ place, query, actions }}
    />
  );
}

export function QueryTab({ place }: { place: Place }) {
  const typed = useQueries((all) => all.get(place.kb));
  const onChange = (query: Query) =>
    useQueries.setState((all) => new Map(all).set(place.kb, query), true);
  return (
    <div className="query-frame">
      <div className="split query-split">
        <div>
          <div className="query-pane">
            <QueryBuilder value={typed} {...{ place, onChange }} />
          </div>
        </div>
        <div>
          <Answer {...{ place, typed, onChange }} />
        </div>
      </div>
    </div>
  );
}
