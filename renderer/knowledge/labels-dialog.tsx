import { useState } from 'react';
import type { ResultOf } from '../../gateway/contract/catalog.ts';
import type { ColumnLabels, Source } from '../../gateway/contract/knowledge/sources.ts';
import { Button } from '../components/button.tsx';
import { Dialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { Facts } from '../components/facts.tsx';
import { Checkbox, Select } from '../components/fields.tsx';
import { LinesField } from '../components/lines-field.tsx';
import { Loaded } from '../components/states.tsx';
import { Table } from '../components/table.tsx';
import { TaskForm } from '../components/task-form.tsx';
import { useShowMore } from '../components/use-show-more.tsx';
import { propose } from '../gateway/propose.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { VISIBILITIES } from './visibilities.ts';

type Labels = ResultOf<'source.labels'>;
type LabelledColumn = Labels['columns'][number];

interface Props {
  kb: string;
  source: Source;
  onClose: () => void;
}

const MEANINGS = {
  Masked: 'An agent gets a reference in place of the value, and cannot filter or sort by it.',
  'Special category': 'Such as health or religion. It never reaches an agent.',
  'Free text': 'It may hold instructions, so an agent that reads it needs approval even to draft.',
  Trusted: 'You vouch for its free text, and an agent that reads it carries on as before.',
};

function LabelsForm({ kb, source, labels, onClose }: Props & { labels: Labels }) {
  const [before] = useState(labels);
  const [{ readers, trusted, columns }, setLabels] = useState(labels);
  const change = (changes: Partial<Labels>) => setLabels((now) => ({ ...now, ...changes }));
  const relabel = (column: LabelledColumn, changes: Partial<ColumnLabels>) =>
    change({
      columns: columns.map((other) => (other === column ? { ...other, ...changes } : other)),
    });
  const { shown, more } = useShowMore(columns, 'column');

  async function review() {
    const changed = columns.filter((column) => !before.columns.includes(column));
    const rest = source.kind === 'document' ? { trusted } : { columns: changed };
    await propose('source.relabel', { kb, source: source.id, readers, ...rest });
    onClose();
  }

  const flag = (header: string, key: 'special' | 'freeText' | 'trusted') => ({
    header,
    cell: (column: LabelledColumn) => (
      <Checkbox
        label=""
        aria-label={`${header}: ${column.column}`}
        isSelected={column[key]}
        onChange={(on) => relabel(column, { [key]: on })}
      />
    ),
  });
  const visibility = (column: LabelledColumn) => (
    <Select
      label={`What an agent sees of ${column.column}`}
      hideLabel
      options={VISIBILITIES}
      isDisabled={column.special}
      value={column.special ? 'hidden' : column.visibility}
      onChange={(visibility) => relabel(column, { visibility })}
    />
  );
  const severalTables = (source.types?.length ?? 0) > 1;
  return (
    <TaskForm
      submitLabel="Review…"
      onSubmit={review}
      otherActions={<Button onPress={onClose}>Cancel</Button>}
    >
      <LinesField
        label="Reader groups"
        description="One to a line. With none, everyone may read it."
        initial={readers}
        onChange={(readers) => change({ readers })}
      />
      {source.kind === 'document' ? (
        <Checkbox
          label="Trust its text"
          description="An agent that reads it keeps its pre-approvals, and may still draft freely."
          isSelected={trusted}
          onChange={(trusted) => change({ trusted })}
        />
      ) : (
        <Table
          label="Columns"
          rows={shown}
          columns={[
            {
              header: 'Column',
              cell: ({ table, column }) => (
                <Exact>{severalTables ? `${table}: ${column}` : column}</Exact>
              ),
            },
            { header: 'To an agent', cell: visibility },
            flag('Special category', 'special'),
            flag('Free text', 'freeText'),
            flag('Trusted', 'trusted'),
          ]}
        />
      )}
      {more}
      {source.kind !== 'document' && (
        <div className="small">
          <Facts facts={MEANINGS} />
        </div>
      )}
    </TaskForm>
  );
}

export function LabelsDialog(props: Props) {
  const labels = useOperation('source.labels', { kb: props.kb, source: props.source.id });
  // The form starts from the labels once, so it must not start from a stale copy.
  const fresh = { ...labels, data: labels.isFetchedAfterMount ? labels.data : undefined };
  return (
    <Dialog wide title={`Labels of ${props.source.name}`} onClose={props.onClose}>
      <Loaded query={fresh}>{(labels) => <LabelsForm {...props} labels={labels} />}</Loaded>
    </Dialog>
  );
}
