import type { Manifest } from '../../gateway/contract/action.ts';
import type { JsonObject } from '../../gateway/contract/json.ts';
import {
  type CardFile,
  type CardTable,
  importDetail,
  type ImportInput,
} from '../../gateway/contract/knowledge/sources.ts';
import type { CardProps } from '../cards/action-card.tsx';
import { Badge } from '../components/badge.tsx';
import { ErrorCallout } from '../components/callout.tsx';
import { Details } from '../components/details.tsx';
import { Exact } from '../components/exact.tsx';
import { Select } from '../components/fields.tsx';
import { type Column, Table } from '../components/table.tsx';
import { useShowMore } from '../components/use-show-more.tsx';
import { submit } from '../gateway/call.ts';
import { useTask } from '../gateway/use-task.ts';
import { useWindowState } from '../gateway/window-state.ts';
import { formatCount } from '../text/format.ts';
import { VISIBILITIES } from './visibilities.ts';

type CardColumn = CardTable['columns'][number];
/** Makes a new card from this one, with other choices. Absent where the card cannot be edited. */
type Edit = ((change: (input: ImportInput) => ImportInput) => void) | undefined;

const ANSWERS: Record<string, string> = {
  dmy: 'Day, month, year',
  mdy: 'Month, day, year',
  ymd: 'Year, month, day',
  '.': 'A point, as in 1,234.5',
  ',': 'A comma, as in 1.234,5',
};

function TableReview({ file, table, edit }: { file: string; table: CardTable; edit: Edit }) {
  function setVisibility(column: string, visibility: CardColumn['visibility']) {
    edit?.((input) => {
      const same = (other: { file?: string; table?: string; column: string }) =>
        other.file === file && other.table === table.table && other.column === column;
      const { columns = [] } = input;
      const choice = { ...columns.find(same), file, table: table.table, column, visibility };
      return { ...input, columns: [...columns.filter((other) => !same(other)), choice] };
    });
  }
  function answer(choice: string, value: string) {
    edit?.(({ files = [], ...input }) => {
      const choices = { ...files.find((other) => other.file === file), file, [choice]: value };
      return { ...input, files: [...files.filter((other) => other.file !== file), choices] };
    });
  }
  const columns: Column<CardColumn>[] = [
    { header: 'Column', cell: ({ name }) => <Exact>{name}</Exact> },
    { header: 'Type', cell: ({ type, freeText }) => (freeText ? 'free text' : type) },
    {
      header: 'Example',
      cell: ({ examples }) => <Exact>{String(examples[0] ?? '').slice(0, 60)}</Exact>,
    },
    {
      header: 'To an agent',
      cell: ({ name, visibility, special, reason }) => (
        <>
          <Select
            label={`What an agent sees of ${name}`}
            hideLabel
            options={VISIBILITIES}
            isDisabled={!edit || special}
            value={special ? 'hidden' : visibility}
            onChange={(chosen) => setVisibility(name, chosen)}
          />
          {reason && <p className="muted small">{reason}</p>}
        </>
      ),
    },
  ];
  const { shown, more } = useShowMore(table.columns, 'column');
  return (
    <div className="stack-tight">
      {table.questions.map(({ choice, options, message }) => (
        <Select
          key={choice}
          label={message}
          placeholder="Leave as text"
          isDisabled={!edit}
          options={options.map((id) => ({ id, label: ANSWERS[id] ?? id }))}
          value={undefined}
          onChange={(value) => answer(choice, value)}
        />
      ))}
      <Table label={`Columns of ${table.type}`} columns={columns} rows={shown} />
      {more}
    </div>
  );
}

function FileReview({ file, edit }: { file: CardFile; edit: Edit }) {
  const name = (
    <strong>
      <Exact>{file.file}</Exact>
    </strong>
  );
  if (file.status === 'refused') {
    return (
      <li>
        {name} <Badge tone="failed">Refused</Badge>
        <p className="muted wrap">
          <Exact>{file.reason ?? ''}</Exact>
        </p>
      </li>
    );
  }
  const rows = file.tables.reduce((sum, table) => sum + table.rows, 0);
  const columns = file.tables.flatMap((table) => table.columns);
  const guarded = columns.filter(({ visibility, special }) => special || visibility !== 'visible');
  const summary = (
    <span className="wrap">
      {name} ·{' '}
      {file.kind === 'table'
        ? formatCount(rows, 'row')
        : formatCount(file.passages ?? 0, 'passage')}
      {guarded.length > 0 && ` · ${formatCount(guarded.length, 'column')} kept from agents`}
    </span>
  );
  return (
    <li>
      <Details summary={summary}>
        <div className="stack-tight">
          <p className="muted wrap">
            <Exact>
              {[`Readers: ${file.readers.join(', ') || 'everyone'}.`, ...file.notes].join(' ')}
            </Exact>
          </p>
          {file.tables.map((table) => (
            <TableReview key={table.table} file={file.file} table={table} edit={edit} />
          ))}
        </div>
      </Details>
    </li>
  );
}

/** The files of a card that imports, with the choices that its requester may still change. */
export function ImportReview({ action, manifest, onReplaced }: CardProps & { manifest: Manifest }) {
  const mine = useWindowState(
    ({ window }) => window?.user === action.owner && window?.guest === undefined,
  );
  const editing = useTask(async (change: (input: ImportInput) => ImportInput) => {
    const input = change(manifest.call.input as ImportInput) as JsonObject;
    onReplaced(await submit('action.resubmit', { id: action.id, input }));
  });
  const files = importDetail.safeParse(manifest.preview.detail).data?.files ?? [];
  const refusedFirst = files.toSorted(
    (a, b) => Number(b.status === 'refused') - Number(a.status === 'refused'),
  );
  const { shown, more } = useShowMore(refusedFirst, 'file');
  if (files.length === 0) return null;
  const editable =
    mine && action.status === 'awaiting_approval' && action.operation === 'source.import';
  return (
    <>
      <ul className="import-files" aria-label="Files">
        {shown.map((file) => (
          <FileReview
            key={file.file}
            file={file}
            edit={editable && !editing.isPending ? editing.mutate : undefined}
          />
        ))}
      </ul>
      {more}
      <ErrorCallout error={editing.error} />
    </>
  );
}
