import { useState } from 'react';
import { FormDialog } from './dialog.tsx';
import { TextField } from './fields.tsx';

interface Props {
  title: string;
  submitLabel: string;
  label?: string;
  description?: string;
  initial?: string;
  onSubmit: (name: string) => Promise<unknown>;
  onClose: () => void;
}

/** Asks for one name. */
export function NameDialog({
  label = 'Name',
  description,
  initial = '',
  onSubmit,
  ...dialog
}: Props) {
  const [name, setName] = useState(initial);
  return (
    <FormDialog {...dialog} onSubmit={() => onSubmit(name.trim())}>
      <TextField {...{ label, description }} isRequired autoFocus value={name} onChange={setName} />
    </FormDialog>
  );
}
