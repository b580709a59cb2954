import { FileDown, Link2, Pencil, Search, TextQuote } from 'lucide-react';
import type { InputOf } from '../../gateway/contract/catalog.ts';
import type { LinkShape } from '../../gateway/contract/knowledge/ontology.ts';
import type { Row } from '../../gateway/contract/knowledge/query.ts';
import { Button, IconButton } from '../components/button.tsx';
import { Chips } from '../components/chips.tsx';
import { Menu, type MenuEntry } from '../components/menu.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { formatCount } from '../text/format.ts';
import { exportRows } from './export-rows.ts';
import { describeFilter, type Filter } from './filter-dialog.tsx';
import { showTable } from './place.ts';

type TableQuery = InputOf<'ontology.query'>;

/** Where a row leads, along each link in either direction. An empty value leads nowhere. */
function waysFrom(type: string, row: Row, links: LinkShape[]) {
  const ends = links.flatMap(({ from, to }) => [
    { here: from, there: to },
    { here: to, there: from },
  ]);
  return ends
    .filter(({ here }) => here.type === type)
    .map(({ here, there }) => ({
      type: there.type,
      filters: there.properties.map((property, index): Filter => ({
        property,
        op: 'eq',
        value: row[here.properties[index] ?? ''] ?? null,
      })),
    }))
    .filter(({ filters }) => filters.every(({ value }) => value !== null));
}

interface Props {
  query: TableQuery;
  total: number;
  filters: Filter[];
  links: LinkShape[];
  /** The row that the cursor is in. */
  row: Row | undefined;
  corrections: MenuEntry[];
  onFind: () => void;
  /** Set for a table that extraction filled. */
  onShowPassage?: () => void;
}

export function TableToolbar({
  query,
  total,
  filters,
  links,
  row,
  corrections,
  onFind,
  onShowPassage,
}: Props) {
  const ways = (row ? waysFrom(query.type, row, links) : []).map((way) => ({
    label: `${way.type} where ${way.filters.map(describeFilter).join(' and ')}`,
    onAction: () => showTable(way.type, way.filters),
  }));
  const keep = (kept: string[]) =>
    showTable(
      query.type,
      filters.filter((filter) => kept.includes(describeFilter(filter))),
    );
  return (
    <div className="table-toolbar row">
      <span className="muted">{formatCount(total, 'row')}</span>
      <Chips items={[...new Set(filters.map(describeFilter))]} onChange={keep} />
      <span className="grow" />
      <IconButton icon={Search} label="Find a row…" onPress={onFind} />
      {onShowPassage && (
        <Button variant="quiet" icon={TextQuote} isDisabled={!row} onPress={onShowPassage}>
          Show the passage
        </Button>
      )}
      <Menu entries={ways}>
        <Button variant="quiet" icon={Link2} isDisabled={ways.length === 0}>
          Follow a link
        </Button>
      </Menu>
      {corrections.length > 0 && (
        <Menu entries={corrections}>
          <Button variant="quiet" icon={Pencil}>
            Change the table
          </Button>
        </Menu>
      )}
      <TaskButton variant="quiet" icon={FileDown} task={() => exportRows(query)}>
        Export…
      </TaskButton>
    </div>
  );
}
