import { useState } from 'react';
import type { Manifest } from '../../gateway/contract/action.ts';
import type { JsonObject } from '../../gateway/contract/json.ts';
import type { ColumnType } from '../../gateway/contract/knowledge/reading.ts';
import {
  type CardFile,
  type CardTable,
  importDetail,
  type ImportInput,
} from '../../gateway/contract/knowledge/sources.ts';
import type { CardProps } from '../cards/action-card.tsx';
import { replaceCard } from '../cards/replace-card.ts';
import { Badge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { ErrorCallout } from '../components/callout.tsx';
import { Details } from '../components/details.tsx';
import { Exact } from '../components/exact.tsx';
import { Select } from '../components/fields.tsx';
import { type Column, Table } from '../components/table.tsx';
import { useShowMore } from '../components/use-show-more.tsx';
import { useTask } from '../gateway/use-task.ts';
import { useWindowState } from '../gateway/window-state.ts';
import { optionsOf } from '../query-builder/options-of.ts';
import { formatCount } from '../text/format.ts';
import { DATE_ORDERS, DECIMAL_MARKS, TYPE_WORDS } from './column-corrections.ts';
import {
  callWithout,
  choicesOf,
  editedCall,
  type FileChoices,
  importOf,
  withChoices,
} from './edit-import.ts';
import { FileChoicesDialog } from './file-choices-dialog.tsx';
import { VISIBILITIES } from './visibilities.ts';

type CardColumn = CardTable['columns'][number];
/** Makes a new card from this one, with other choices. Absent where the card cannot be edited. */
type Edit = ((change: (input: ImportInput) => ImportInput) => void) | undefined;

const ANSWERS = { dateOrder: DATE_ORDERS, decimalMark: DECIMAL_MARKS };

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
  const answer = (choice: string, value: string) =>
    edit?.((input) => withChoices(input, file, { ...choicesOf(input, file), [choice]: value }));
  function setType(column: string, type: ColumnType) {
    edit?.((input) => {
      const choices = choicesOf(input, file);
      return withChoices(input, file, { ...choices, types: { ...choices.types, [column]: type } });
    });
  }
  const columns: Column<CardColumn>[] = [
    { header: 'Column', cell: ({ name }) => <Exact>{name}</Exact> },
    {
      header: 'Type',
      cell: ({ name, type, freeText }) => (
        <>
          <Select
            label={`Type of ${name}`}
            hideLabel
            options={optionsOf(TYPE_WORDS)}
            isDisabled={!edit}
            value={type}
            onChange={(chosen) => setType(name, chosen)}
          />
          {freeText && <p className="muted small">Free text</p>}
        </>
      ),
    },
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
          options={ANSWERS[choice].filter(({ id }) => options.includes(id))}
          value={undefined}
          onChange={(value) => answer(choice, value)}
        />
      ))}
      <Table label={`Columns of ${table.type}`} columns={columns} rows={shown} />
      {more}
    </div>
  );
}

function FileReview({
  file,
  edit,
  onChoose,
}: {
  file: CardFile;
  edit: Edit;
  onChoose: () => void;
}) {
  const choices = edit && (
    <Button variant="link" aria-label={`Choices for ${file.file}`} onPress={onChoose}>
      Choices…
    </Button>
  );
  const name = (
    <strong>
      <Exact>{file.file}</Exact>
    </strong>
  );
  if (file.status === 'refused') {
    return (
      <li>
        <div className="wrap">
          {name} <Badge tone="failed">Refused</Badge>
          <p className="muted">
            <Exact>{file.reason ?? ''}</Exact>
          </p>
        </div>
        {choices}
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
      {choices}
    </li>
  );
}

/** The files of a card that imports, with the choices that its requester may still change. */
export function ImportReview({ action, manifest, onReplaced }: CardProps & { manifest: Manifest }) {
  const mine = useWindowState(
    ({ window }) => window?.user === action.owner && window?.guest === undefined,
  );
  const [choosing, setChoosing] = useState<CardFile>();
  const files = importDetail.safeParse(manifest.preview.detail).data?.files ?? [];
  async function resubmit(input: JsonObject) {
    onReplaced(await replaceCard({ id: action.id, input }));
  }
  const editing = useTask(resubmit);
  const refusedFirst = files.toSorted(
    (a, b) => Number(b.status === 'refused') - Number(a.status === 'refused'),
  );
  const { shown, more } = useShowMore(refusedFirst, 'file');
  if (files.length === 0) return null;
  const { call } = manifest;
  const editable = mine && action.status === 'awaiting_approval' && !editing.isPending;
  const chosenInput = choosing && importOf(call, choosing);

  function choose(file: CardFile, choices: FileChoices) {
    return resubmit(editedCall(call, file, (input) => withChoices(input, file.file, choices)));
  }
  function editOf(file: CardFile): Edit {
    if (!editable || !importOf(call, file)) return undefined;
    return (change) => editing.mutate(editedCall(call, file, change));
  }
  return (
    <>
      <ul className="import-files" aria-label="Files">
        {shown.map((file) => (
          <FileReview
            key={`${file.from}\n${file.file}`}
            file={file}
            edit={editOf(file)}
            onChoose={() => setChoosing(file)}
          />
        ))}
      </ul>
      {more}
      <ErrorCallout error={editing.error} />
      {choosing && chosenInput && (
        <FileChoicesDialog
          kb={chosenInput.kb}
          file={choosing.file}
          kind={choosing.kind}
          cause={choosing.reason}
          initial={choicesOf(chosenInput, choosing.file)}
          onSubmit={(choices) => choose(choosing, choices)}
          onLeaveOut={
            files.length > 1 ? () => resubmit(callWithout(call, choosing, files)) : undefined
          }
          onClose={() => setChoosing(undefined)}
        />
      )}
    </>
  );
}
