import type { ReactNode } from 'react';
import type { Query } from '../../gateway/contract/knowledge/query.ts';
import { KNOWLEDGE_LIMITS } from '../../gateway/contract/limits.ts';
import { columnName, isGrouped } from '../../gateway/formats/query-wording.ts';
import { NumberField, Select } from '../components/fields.tsx';
import { Loaded } from '../components/states.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import type { Place } from '../knowledge/place.ts';
import { AggregateList, ColumnList, SortList } from './column-lists.tsx';
import { ConditionList } from './condition-list.tsx';
import { linkPaths, type Outline, propertyPaths } from './paths.ts';

interface Props {
  place: Place;
  /** Undefined until a type is chosen. It may be unfinished: see `isFinished`. */
  value: Query | undefined;
  onChange: (query: Query) => void;
  /** Leaves out sorting and the limit, for a monitor. */
  unordered?: boolean;
}

function Clause({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="clause" role="group" aria-label={title}>
      <span className="clause-title">{title}</span>
      {children}
    </div>
  );
}

function withoutEmpty(query: Query): Query {
  const isGiven = ([, value]: [string, unknown]) =>
    Array.isArray(value) ? value.length > 0 : value !== undefined;
  return Object.fromEntries(Object.entries(query).filter(isGiven)) as Query;
}

function Clauses({
  outline,
  value: query,
  onChange,
  unordered,
}: Props & { outline: Outline; value: Query }) {
  const { type, where = [], select, groupBy, aggregate, having = [], sort, limit } = query;
  const among = propertyPaths(outline, type);
  const grouped = isGrouped(query);
  const totals = aggregate ?? (grouped ? [{ fn: 'count' as const }] : []);
  const columns = [...(groupBy ?? []), ...(select ?? []), ...totals].map((each) => ({
    name: columnName(each),
  }));
  const set = (change: Partial<Query>) => onChange(withoutEmpty({ ...query, ...change }));
  return (
    <>
      <Clause title="Where">
        <ConditionList
          among={among}
          from={{ outline, type }}
          value={where}
          onChange={(where) => set({ where })}
        />
      </Clause>
      {(!grouped || select) && (
        <Clause title="Columns">
          <ColumnList
            noun="column"
            among={among}
            value={select}
            onChange={(select) => set({ select })}
          />
        </Clause>
      )}
      <Clause title="Group by">
        <ColumnList
          noun="group"
          among={among}
          value={groupBy}
          onChange={(groupBy) => set({ groupBy })}
        />
      </Clause>
      <Clause title="Totals">
        <AggregateList
          among={among}
          links={linkPaths(outline, type)}
          value={aggregate}
          onChange={(aggregate) => set({ aggregate })}
        />
      </Clause>
      {(groupBy || having.length > 0) && (
        <Clause title="Keep groups">
          <ConditionList
            noun="condition on groups"
            among={columns}
            value={having}
            onChange={(having) => set({ having })}
          />
        </Clause>
      )}
      {!unordered && (
        <>
          <Clause title="Order">
            <SortList
              among={grouped ? columns : [...columns, ...among]}
              value={sort}
              onChange={(sort) => set({ sort })}
            />
          </Clause>
          <Clause title="Most rows">
            <div className="clause-short">
              <NumberField
                hideLabel
                label="Most rows"
                {...{ minValue: 1, maxValue: KNOWLEDGE_LIMITS.pageRows, step: 1 }}
                value={limit ?? NaN}
                onChange={(limit) => set({ limit: Number.isNaN(limit) ? undefined : limit })}
              />
            </div>
          </Clause>
        </>
      )}
    </>
  );
}

/** Every part of a query, as a form. Choosing another type starts again. */
export function QueryBuilder(props: Props) {
  const { place, value, onChange } = props;
  return (
    <Loaded query={useOperation('ontology.get', place)}>
      {(outline) => {
        const names = new Set([
          ...outline.types.map(({ name }) => name),
          ...(value ? [value.type] : []),
        ]);
        return (
          <div className="query-builder">
            <Clause title="From">
              <div className="clause-short">
                <Select
                  isRequired
                  hideLabel
                  label="Table"
                  placeholder="Choose a table"
                  options={[...names].map((id) => ({ id, label: id }))}
                  value={value?.type}
                  onChange={(type) => type === value?.type || onChange({ type })}
                />
              </div>
            </Clause>
            {value && <Clauses {...props} outline={outline} value={value} />}
          </div>
        );
      }}
    </Loaded>
  );
}
