import { useState } from 'react';
import { TextField } from './text-field.tsx';
import { type Newcomer, NOBODY, tidied } from './newcomer-fields.tsx';
import { TaskForm, type TaskFormProps } from './task-form.tsx';

interface Props extends Omit<TaskFormProps, 'onSubmit'> {
  /** Given when only this person may sign in. */
  name?: string;
  onSubmit: (credentials: Newcomer) => Promise<unknown>;
}

export function CredentialsForm({ name, onSubmit, children, ...form }: Props) {
  const [typed, setTyped] = useState({ ...NOBODY, name: name ?? '' });
  const known = name !== undefined;
  return (
    <TaskForm {...form} onSubmit={() => onSubmit(tidied(typed))}>
      {children}
      {!known && (
        <TextField
          label="Name"
          isRequired
          autoFocus
          value={typed.name}
          onChange={(name) => setTyped({ ...typed, name })}
        />
      )}
      <TextField
        label="Passphrase"
        type="password"
        isRequired
        autoFocus={known}
        value={typed.passphrase}
        onChange={(passphrase) => setTyped({ ...typed, passphrase })}
      />
    </TaskForm>
  );
}
