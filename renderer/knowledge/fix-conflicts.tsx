import { useState } from 'react';
import type { ResultOf } from '../../gateway/contract/catalog.ts';
import { OPERATORS } from '../../gateway/contract/roles.ts';
import { Button } from '../components/button.tsx';
import { Callout, ErrorCallout } from '../components/callout.tsx';
import { Dialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { type Column, Table } from '../components/table.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { useShowMore } from '../components/use-show-more.tsx';
import { useHolds } from '../gateway/use-holds.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { formatCount } from '../text/format.ts';
import { CellText } from './cell-text.tsx';
import { consequenceOn, correct } from './correction.ts';
import type { Place } from './place.ts';

type Conflict = ResultOf<'ontology.conflicts'>['conflicts'][number];

function describeValue({ type, property, object }: Conflict): string {
  const values = Object.entries(object).map(([name, value]) => `${name} is ${value ?? 'empty'}`);
  return `${property} of ${type} where ${values.join(' and ')}`;
}

const COLUMNS: Column<Conflict>[] = [
  { header: 'Value', cell: (conflict) => <Exact>{describeValue(conflict)}</Exact> },
  { header: 'Was', cell: ({ replaced }) => <CellText value={replaced} /> },
  { header: 'Corrected to', cell: ({ fix }) => <CellText value={fix} /> },
  {
    header: 'Source now',
    cell: ({ source }) => (source === undefined ? 'The row is gone' : <CellText value={source} />),
  },
];

function Choices({ place, conflict }: { place: Place; conflict: Conflict }) {
  const { type, object, property, fix, source } = conflict;
  const at = { type, object, property };
  return (
    <div className="stack-tight">
      <TaskButton task={() => correct(place, { kind: 'drop_fix', ...at })}>
        {source === undefined ? 'Drop the correction' : 'Use the source’s'}
      </TaskButton>
      {source !== undefined && (
        <TaskButton task={() => correct(place, { kind: 'fix_object', ...at, value: fix })}>
          Keep the correction
        </TaskButton>
      )}
    </div>
  );
}

function ConflictTable({ place, conflicts }: { place: Place; conflicts: Conflict[] }) {
  const operator = useHolds(OPERATORS);
  const { shown, more } = useShowMore(conflicts, 'conflict');
  const choices: Column<Conflict> = {
    header: 'Actions',
    kind: 'actions',
    cell: (conflict) => operator && <Choices {...{ place, conflict }} />,
  };
  if (conflicts.length === 0) return <Callout tone="good">No conflict is left.</Callout>;
  return (
    <>
      <p className="muted">
        The source’s value shows until you choose. {operator && consequenceOn(place)}
      </p>
      <Table label="Conflicts" columns={[...COLUMNS, choices]} rows={shown} />
      {more}
    </>
  );
}

/** Shows nothing while every corrected value still stands. */
export function FixConflicts({ place }: { place: Place }) {
  const [open, setOpen] = useState(false);
  const { data, error } = useOperation('ontology.conflicts', place);
  const conflicts = data?.conflicts ?? [];
  const close = () => setOpen(false);
  return (
    <>
      {(conflicts.length > 0 || error) && (
        <div className="fix-conflicts">
          <ErrorCallout error={error} />
          {conflicts.length > 0 && (
            <Callout
              tone="waiting"
              action={<Button onPress={() => setOpen(true)}>Review the conflicts…</Button>}
            >
              The source has changed under {formatCount(conflicts.length, 'corrected value')}.
            </Callout>
          )}
        </div>
      )}
      {open && (
        <Dialog title="Corrections that their source has changed" wide onClose={close}>
          <ConflictTable {...{ place, conflicts }} />
          <div className="row row-end">
            <Button onPress={close}>Close</Button>
          </div>
        </Dialog>
      )}
    </>
  );
}
