import { Download, Upload } from 'lucide-react';
import { useState } from 'react';
import {
  lastWitnessed,
  parseBook,
  type AuditorBook,
  type Workstation,
} from '../../gateway/verifier/auditor-book.ts';
import { Button } from '../components/button.tsx';
import { Callout } from '../components/callout.tsx';
import { FormDialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { Section } from '../components/screen.tsx';
import { Table } from '../components/table.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { formatCount, formatInstant } from '../text/format.ts';
import { useSave } from './save.ts';
import { TextFileButton } from './text-file-button.tsx';
import { keepBook, useTrust } from './use-trust.ts';

interface Replacement {
  title: string;
  submitLabel: string;
  book: AuditorBook;
}

function witnessedText(known: Workstation): string {
  const last = lastWitnessed(known);
  return last ? `${formatCount(last.size, 'event')}, ${formatInstant(last.at)}` : 'Not yet';
}

export function BookSection() {
  const { book, bookProblem } = useTrust();
  const save = useSave();
  const [pending, setPending] = useState<Replacement>();
  const workstations = book?.workstations ?? [];

  function open(text: string, name: string) {
    const opened = parseBook(text, name);
    if (book && workstations.length === 0) keepBook(opened);
    else
      setPending({
        title: `Replace your book with ${name}?`,
        submitLabel: 'Replace',
        book: opened,
      });
  }

  function forget(known: Workstation) {
    if (!book) return;
    const rest = { ...book, workstations: workstations.filter((other) => other !== known) };
    setPending({ title: `Forget ${known.label}?`, submitLabel: 'Forget', book: rest });
  }

  const saveCopy = () =>
    save({
      title: 'Save your book',
      suggestedName: 'auditor-book.json',
      text: JSON.stringify(book, null, 2),
    });

  const actions = (
    <>
      <TextFileButton icon={Upload} onText={open}>
        Open a book…
      </TextFileButton>
      <TaskButton icon={Download} task={saveCopy} isDisabled={workstations.length === 0}>
        Save a copy…
      </TaskButton>
    </>
  );
  return (
    <Section
      title="Your book"
      description="The keys that you confirmed and the logs that you witnessed, kept on this machine. Save a copy after each visit."
      actions={actions}
    >
      {bookProblem && <Callout tone="failed">{bookProblem} Open a saved copy.</Callout>}
      {workstations.length > 0 && (
        <Table
          label="Workstations"
          rows={workstations}
          columns={[
            { header: 'Workstation', cell: ({ label }) => <Exact>{label}</Exact> },
            {
              header: 'Key',
              cell: ({ keys }) => (
                <span className="mono small wrap">{keys.at(-1)?.fingerprint}</span>
              ),
            },
            { header: 'Witnessed', cell: witnessedText },
            {
              header: 'Actions',
              kind: 'actions',
              cell: (known) => (
                <Button variant="quiet" onPress={() => forget(known)}>
                  Forget…
                </Button>
              ),
            },
          ]}
        />
      )}
      {pending && (
        <FormDialog
          title={pending.title}
          submitLabel={pending.submitLabel}
          variant="danger"
          onSubmit={() => Promise.resolve(pending.book).then(keepBook)}
          onClose={() => setPending(undefined)}
        >
          <p>
            Without the checkpoints that you witnessed, a rewritten history can no longer be caught.
          </p>
        </FormDialog>
      )}
    </Section>
  );
}
