import { EyeOff } from 'lucide-react';
import { OPERATORS } from '../../gateway/contract/roles.ts';
import { Exact } from '../components/exact.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { VirtualList } from '../components/virtual-list.tsx';
import { draggedAs } from '../drawer/context-drop.tsx';
import { useHolds } from '../gateway/use-holds.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { formatNumber } from '../text/format.ts';
import { correct } from './correction.ts';
import { NoData } from './no-data.tsx';
import { type Place, showTable, useChosen } from './place.ts';
import { TypeTable } from './type-table.tsx';

function HiddenTable({ place, type }: { place: Place; type: string }) {
  const show = useHolds(OPERATORS) && (
    <TaskButton task={() => correct(place, { kind: 'show_type', type })}>Show the table</TaskButton>
  );
  return (
    <Empty icon={EyeOff} title="This table is hidden" action={show}>
      Its rows are kept. Hiding tidies up, and protects nothing.
    </Empty>
  );
}

export function Tables({ place }: { place: Place }) {
  const ontology = useOperation('ontology.get', { ...place, includeHidden: true });
  const chosen = useChosen((state) => state.type);
  return (
    <Loaded query={ontology}>
      {(whole) => {
        const tables = whole.types.filter(({ hidden }) => !hidden);
        const types = [...tables, ...whole.types.filter(({ hidden }) => hidden)];
        const shown = new Set(tables.map(({ name }) => name));
        const links = whole.links.filter(
          ({ from, to }) => shown.has(from.type) && shown.has(to.type),
        );
        const type = types.find(({ name }) => name === chosen) ?? types[0];
        if (!type) return <NoData title="No tables yet" />;
        return (
          <div className="split split-narrow">
            <div>
              <VirtualList
                label="Tables"
                items={types.map(({ name, objects, hidden }) => ({ id: name, objects, hidden }))}
                rowHeightPx={34}
                selected={type.name}
                onSelect={showTable}
                textOf={({ id }) => id}
              >
                {({ id, objects, hidden }) => (
                  <div className="row" {...(!hidden && draggedAs({ kind: 'type', name: id }))}>
                    <span className="truncate grow">
                      <Exact>{id}</Exact>
                    </span>
                    {hidden && <span className="muted small">Hidden</span>}
                    {!hidden && objects !== undefined && (
                      <span className="muted small">{formatNumber(objects)}</span>
                    )}
                  </div>
                )}
              </VirtualList>
            </div>
            <div>
              {type.hidden ? (
                <HiddenTable place={place} type={type.name} />
              ) : (
                <TypeTable key={type.name} {...{ place, type, tables, links }} />
              )}
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}
