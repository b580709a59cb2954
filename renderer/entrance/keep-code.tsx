import { type ReactNode, useEffect } from 'react';
import { Copyable } from '../components/copyable.tsx';
import { Checkbox } from '../components/fields.tsx';
import { TaskForm } from '../components/task-form.tsx';

interface Props {
  code: string;
  onKept: () => Promise<unknown>;
  children?: ReactNode;
}

/** The one time that a recovery code is shown. */
export function KeepCode({ code, onKept, children }: Props) {
  useEffect(() => {
    const holdOpen = (event: Event) => event.preventDefault();
    addEventListener('beforeunload', holdOpen);
    return () => removeEventListener('beforeunload', holdOpen);
  }, []);
  return (
    <TaskForm submitLabel="Continue" onSubmit={onKept}>
      <Copyable byHand label="Recovery code">
        {code}
      </Copyable>
      <p className="field-description">
        It is shown only now. Whoever holds it can reset any passphrase, so keep it away from this
        machine.
      </p>
      {children}
      <Checkbox isRequired label="I have put the recovery code somewhere safe" />
    </TaskForm>
  );
}
