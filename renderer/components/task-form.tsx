import type { ReactNode } from 'react';
import { Form } from 'react-aria-components';
import { useTask } from '../gateway/use-task.ts';
import { Button } from './button.tsx';
import { ErrorCallout } from './callout.tsx';

export interface TaskFormProps {
  submitLabel: string;
  variant?: 'primary' | 'danger';
  /** What it throws is shown in the form, which keeps all that was typed. */
  onSubmit: () => Promise<unknown>;
  otherActions?: ReactNode;
  children?: ReactNode;
}

export function TaskForm({
  submitLabel,
  variant = 'primary',
  onSubmit,
  otherActions,
  children,
}: TaskFormProps) {
  const task = useTask(onSubmit);
  return (
    <Form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        // React would carry the event out of a dialog to a form beneath it.
        event.stopPropagation();
        if (!task.isPending) task.mutate();
      }}
    >
      {children}
      <div className="form-foot stack">
        {' '}
        <ErrorCallout error={task.error} />
        <div className="row row-end">
          {otherActions}
          <Button type="submit" variant={variant} isPending={task.isPending}>
            {submitLabel}
          </Button>
        </div>
      </div>
    </Form>
  );
}
