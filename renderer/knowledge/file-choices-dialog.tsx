import { useState } from 'react';
import type { CardFile, ImportMode } from '../../gateway/contract/knowledge/sources.ts';
import { Button } from '../components/button.tsx';
import { Callout } from '../components/callout.tsx';
import { Dialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { Checkbox, NumberField, type Option, Select, TextField } from '../components/fields.tsx';
import { LinesField } from '../components/lines-field.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { TaskForm } from '../components/task-form.tsx';
import { showFailure } from '../components/toasts.tsx';
import { finishFirstRun, useFirstRun } from '../first-run/steps.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import { optionsOf } from '../query-builder/options-of.ts';
import { fileName } from '../text/format.ts';
import { DATE_ORDERS, DECIMAL_MARKS } from './column-corrections.ts';
import type { FileChoices } from './edit-import.ts';
import { importOne, useUnreadFile } from './import-paths.ts';

const SEPARATORS = optionsOf({
  unsaid: 'As the file shows',
  ',': 'Comma',
  ';': 'Semicolon',
  '\t': 'Tab',
  '|': 'Vertical bar',
});
const MODES = optionsOf<ImportMode>({
  append: 'Are added to its rows',
  upsert: 'Update its rows, by key',
  replace: 'Replace its rows',
});
/** A name cannot start with a space. */
const NEW_TABLE: Option = { id: ' new', label: 'A new table' };

function said<Id extends string>(id: Id) {
  return id === 'unsaid' ? undefined : (id as Exclude<Id, 'unsaid'>);
}

interface FieldsProps {
  kb: string;
  choices: FileChoices;
  set: (changes: FileChoices) => void;
}

function TableFields({ kb, choices, set }: FieldsProps) {
  const types = useOperation('ontology.get', { kb }).data?.types ?? [];
  const tables = types.map(({ name }) => ({ id: name, label: name }));
  const setTable = (into: string) =>
    set(
      into === NEW_TABLE.id
        ? { into: undefined, mode: undefined }
        : { into, mode: choices.mode ?? 'append' },
    );
  return (
    <>
      <div className="columns">
        <Select
          label="Goes into"
          options={[NEW_TABLE, ...tables]}
          value={choices.into ?? NEW_TABLE.id}
          onChange={setTable}
        />
        {choices.into !== undefined && (
          <Select
            label="The new rows"
            options={MODES}
            value={choices.mode}
            onChange={(mode) => set({ mode })}
          />
        )}
      </div>
      <div className="columns">
        <NumberField
          label="Header row"
          description="0 if there is none. Blank to have it found."
          minValue={0}
          step={1}
          value={choices.headerRow ?? NaN}
          onChange={(row) => set({ headerRow: Number.isNaN(row) ? undefined : row })}
        />
        <Select
          label="Separator"
          options={SEPARATORS}
          value={choices.separator ?? 'unsaid'}
          onChange={(id) => set({ separator: said(id) })}
        />
      </div>
      <div className="columns">
        <Select
          label="Dates are written"
          options={DATE_ORDERS}
          value={choices.dateOrder ?? 'unsaid'}
          onChange={(id) => set({ dateOrder: said(id) })}
        />
        <Select
          label="Decimal mark"
          options={DECIMAL_MARKS}
          value={choices.decimalMark ?? 'unsaid'}
          onChange={(id) => set({ decimalMark: said(id) })}
        />
      </div>
      <Checkbox
        label="Fill short rows"
        description="Cells missing from the end of a row are taken as empty."
        isSelected={choices.padShortRows ?? false}
        onChange={(padShortRows) => set({ padShortRows })}
      />
      <Checkbox
        label="Read it all as one table"
        description="What follows an empty row is taken as more records, even if it could be a header."
        isSelected={choices.oneTable ?? false}
        onChange={(oneTable) => set({ oneTable })}
      />
    </>
  );
}

interface Props extends Pick<CardFile, 'file' | 'kind'> {
  kb: string;
  /** Why it was refused. */
  cause?: string;
  initial: FileChoices;
  onSubmit: (choices: FileChoices) => Promise<unknown>;
  onLeaveOut?: () => Promise<unknown>;
  onClose: () => void;
}

/** How one file of an import is read, where it goes, and who may read it. */
export function FileChoicesDialog(props: Props) {
  const { kb, file, kind, cause, initial, onSubmit, onLeaveOut, onClose } = props;
  const [choices, setChoices] = useState(initial);
  const set = (changes: FileChoices) => setChoices({ ...choices, ...changes });
  const otherActions = (
    <>
      {onLeaveOut && (
        <TaskButton task={() => onLeaveOut().then(onClose)}>Leave this file out</TaskButton>
      )}
      <span className="grow" />
      <Button onPress={onClose}>Cancel</Button>
    </>
  );
  return (
    <Dialog wide title={`Choices for ${file}`} onClose={onClose}>
      <TaskForm
        submitLabel="Read it again"
        onSubmit={() => onSubmit(choices).then(onClose)}
        otherActions={otherActions}
      >
        {cause && (
          <Callout tone="failed">
            <Exact>{cause}</Exact>
          </Callout>
        )}
        {kind === 'table' && <TableFields {...{ kb, choices, set }} />}
        <div className="columns">
          <TextField
            label="Encoding"
            placeholder="As the file shows"
            description="Such as utf-8 or windows-1251."
            value={choices.encoding ?? ''}
            onChange={(typed) => set({ encoding: typed.trim() || undefined })}
          />
          <LinesField
            label="Reader groups"
            description="One to a line. With none, everyone may read it."
            initial={initial.readers ?? []}
            onChange={(readers) => set({ readers })}
          />
        </div>
        {kind === 'document' && (
          <Checkbox
            label="Trust its text"
            description="An agent that reads it keeps its pre-approvals, and may still draft freely."
            isSelected={choices.trusted ?? false}
            onChange={(trusted) => set({ trusted })}
          />
        )}
      </TaskForm>
    </Dialog>
  );
}

/** A lone file that is refused gets no card, so its choices are offered here. */
export function UnreadFile() {
  const unread = useUnreadFile((state) => state.file);
  if (!unread) return null;
  const { kb, path, files, columns, ...initial } = unread.input;
  async function readAgain(choices: FileChoices) {
    const imported = await importOne({ kb, path, ...choices });
    if (imported && useFirstRun.getState().step === 'Data') finishFirstRun();
  }
  return (
    <FileChoicesDialog
      {...{ kb, initial }}
      file={fileName(path)}
      kind="table"
      cause={unread.cause}
      // It closes at once, to make way for the card. Another refusal opens it again.
      onSubmit={(choices) => Promise.resolve(void readAgain(choices).catch(showFailure))}
      onClose={() => useUnreadFile.setState({ file: undefined })}
    />
  );
}
