import type { ReactNode } from 'react';
import { SallyportError } from '../../gateway/contract/errors.ts';
import { Button } from '../components/button.tsx';
import { TextField } from '../components/fields.tsx';
import { Page, Section } from '../components/screen.tsx';
import { TaskForm } from '../components/task-form.tsx';
import { refresh } from '../gateway/query-client.ts';
import type { Editing, Heading, Workbench } from './use-workbench.ts';

interface Props<Draft extends Heading> {
  bench: Workbench<Draft>;
  editing: Editing<Draft>;
  existing: Heading[];
  submitLabel: string;
  /** Resolves to nothing if the person left its card, and the form then stays. */
  save: (heading: Heading) => Promise<{ name: string } | undefined>;
  children: ReactNode;
}

export function SavedEditor<Draft extends Heading>(props: Props<Draft>) {
  const { bench, editing, existing, submitLabel, save, children } = props;
  const { draft, isNew } = editing;
  const set = (change: Partial<Heading>) => bench.change(change as Partial<Draft>);

  async function submit() {
    const name = draft.name.trim();
    if (isNew && existing.some((other) => other.name === name)) {
      throw new SallyportError(
        'conflict',
        `There is already a ${bench.noun} "${name}". Choose another name.`,
      );
    }
    const saved = await save({ name, description: draft.description?.trim() || undefined });
    if (!saved) return;
    await refresh();
    bench.end(saved.name);
  }

  return (
    <Page>
      <Section title={`${isNew ? 'New' : 'Edit'} ${bench.noun}`}>
        <TaskForm
          submitLabel={submitLabel}
          onSubmit={submit}
          otherActions={<Button onPress={() => bench.end()}>Cancel</Button>}
        >
          <div className="columns">
            <TextField
              isRequired
              autoFocus={isNew}
              isReadOnly={!isNew}
              label="Name"
              value={draft.name}
              onChange={(name) => set({ name })}
            />
            <TextField
              label="Description"
              value={draft.description ?? ''}
              onChange={(description) => set({ description })}
            />
          </div>
          {children}
        </TaskForm>
      </Section>
    </Page>
  );
}
