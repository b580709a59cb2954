import { Copy, Ellipsis, Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, IconButton } from '../components/button.tsx';
import { FormDialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { Menu } from '../components/menu.tsx';
import { Section } from '../components/screen.tsx';
import { formatInstant } from '../text/format.ts';
import type { Heading, Workbench } from './use-workbench.ts';

interface Props<Draft extends Heading> {
  bench: Workbench<Draft>;
  saved: Heading & { author: string; savedAt: string };
  /** What to edit, and what a copy starts as. Absent if part of it is withheld. */
  drafts?: { edit: Draft; copy: Draft };
  remove: () => Promise<unknown>;
  /** Its main action, such as enabling or running it. */
  action: ReactNode;
  children?: ReactNode;
}

export function SavedHeading<Draft extends Heading>(props: Props<Draft>) {
  const { bench, saved, drafts, remove, action, children } = props;
  const [deleting, setDeleting] = useState(false);
  const author = saved.author.startsWith('system:') ? 'an agent' : saved.author;
  const actions = bench.mayEdit && drafts && (
    <>
      <Button icon={Pencil} onPress={() => bench.begin(drafts.edit)}>
        Edit
      </Button>
      {action}
      <Menu
        entries={[
          {
            label: 'Make a copy…',
            icon: Copy,
            onAction: () => bench.begin({ ...drafts.copy, name: `${saved.name} copy` }, true),
          },
          { label: 'Delete…', icon: Trash2, onAction: () => setDeleting(true) },
        ]}
      >
        <IconButton icon={Ellipsis} label="More" />
      </Menu>
    </>
  );
  return (
    <Section
      title={<Exact>{saved.name}</Exact>}
      description={
        <>
          {saved.description && <Exact>{`${saved.description} · `}</Exact>}
          Saved by {author}, {formatInstant(saved.savedAt)}
        </>
      }
      actions={actions}
    >
      {children}
      {deleting && (
        <FormDialog
          title={`Delete ${saved.name}?`}
          submitLabel="Delete"
          onSubmit={remove}
          onClose={() => setDeleting(false)}
        >
          <p>You can undo this from History.</p>
        </FormDialog>
      )}
    </Section>
  );
}
