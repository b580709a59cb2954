import { Stamp } from 'lucide-react';
import { useState } from 'react';
import { recordInBook, workstationIn } from '../../gateway/verifier/auditor-book.ts';
import type { Report } from '../../gateway/verifier/report.ts';
import { Button } from '../components/button.tsx';
import { FormDialog } from '../components/dialog.tsx';
import { TextField } from '../components/fields.tsx';
import { keepBook, useTrust } from './use-trust.ts';

/** Offered when a file verified by its key has something that the book lacks. */
export function RecordButton({ report }: { report: Report }) {
  const book = useTrust((state) => state.book);
  const known = workstationIn(book, report.workspace ?? '');
  const [label, setLabel] = useState<string>();
  const hasKey = known?.keys.some(({ fingerprint }) => fingerprint === report.fingerprint);
  const isNews = report.kind === 'register' ? !hasKey : report.unwitnessed !== undefined;
  const isByKey = report.verified && report.checks.some(({ name }) => name === 'key');
  if (!book || !isByKey || !isNews) return null;

  const verb = report.kind === 'register' ? 'Keep this key' : 'Witness this log';
  const record = () =>
    Promise.resolve().then(() => keepBook(recordInBook(book, report, Date.now(), label)));
  return (
    <>
      <Button icon={Stamp} onPress={() => setLabel(known?.label ?? '')}>
        {verb}…
      </Button>
      {label !== undefined && (
        <FormDialog
          title={verb}
          submitLabel="Record in my book"
          onSubmit={record}
          onClose={() => setLabel(undefined)}
        >
          <p>
            {report.kind === 'register'
              ? 'Files from this workstation will then verify without the key being given again.'
              : 'You cosign its checkpoint. Every later export must then extend this one.'}
          </p>
          <TextField
            autoFocus
            isRequired
            label="Name of the workstation"
            value={label}
            onChange={setLabel}
          />
        </FormDialog>
      )}
    </>
  );
}
