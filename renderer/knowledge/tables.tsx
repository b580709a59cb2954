import { Exact } from '../components/exact.tsx';
import { Loaded } from '../components/states.tsx';
import { VirtualList } from '../components/virtual-list.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import { formatNumber } from '../text/format.ts';
import { NoData } from './no-data.tsx';
import { type Place, showTable, useChosen } from './place.ts';
import { TypeTable } from './type-table.tsx';

export function Tables({ place }: { place: Place }) {
  const ontology = useOperation('ontology.get', place);
  const chosen = useChosen((state) => state.type);
  return (
    <Loaded query={ontology}>
      {({ types, links }) => {
        const type = types.find(({ name }) => name === chosen) ?? types[0];
        if (!type) return <NoData title="No tables yet" />;
        return (
          <div className="split split-narrow">
            <div>
              <VirtualList
                label="Tables"
                items={types.map(({ name, objects }) => ({ id: name, objects }))}
                rowHeightPx={34}
                selected={type.name}
                onSelect={showTable}
                textOf={({ id }) => id}
              >
                {({ id, objects }) => (
                  <div className="row">
                    <span className="truncate grow">
                      <Exact>{id}</Exact>
                    </span>
                    {objects !== undefined && (
                      <span className="muted small">{formatNumber(objects)}</span>
                    )}
                  </div>
                )}
              </VirtualList>
            </div>
            <div>
              <TypeTable key={type.name} {...{ place, type, links }} />
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}
