import { type ComponentProps, type ReactNode, useState } from 'react';
import { Button } from './button.tsx';
import { FormDialog } from './dialog.tsx';

interface Props extends Pick<ComponentProps<typeof Button>, 'variant' | 'aria-label'> {
  verb: string;
  /** What it is done to. */
  name: string;
  task: () => Promise<unknown>;
  /** What follows from it. */
  children: ReactNode;
}

/** Asks first, for work that takes something away and leads to no card. */
export function ConfirmButton({ verb, name, task, children, ...button }: Props) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button {...button} onPress={() => setAsking(true)}>
        {verb}…
      </Button>
      {asking && (
        <FormDialog
          title={`${verb} ${name}?`}
          submitLabel={verb}
          onSubmit={task}
          onClose={() => setAsking(false)}
        >
          <p>{children}</p>
        </FormDialog>
      )}
    </>
  );
}
