import { useState } from 'react';
import { SallyportError } from '../../gateway/contract/errors.ts';
import { FormDialog } from '../components/dialog.tsx';
import { Checkbox, TextField } from '../components/fields.tsx';
import { showDone } from '../components/toasts.tsx';
import { call } from '../gateway/call.ts';
import { formatCount } from '../text/format.ts';
import { pickExportPath } from './pick-export-path.ts';

/** The instant at which a day starts here, `daysLater` days on. */
function startOf(day: string, daysLater: number): string | undefined {
  if (day === '') return undefined;
  const date = new Date(`${day}T00:00`);
  if (Number.isNaN(date.getTime())) throw new SallyportError('invalid_input', `${day} is no date.`);
  date.setDate(date.getDate() + daysLater);
  return date.toISOString();
}

export function BundleDialog({ onClose }: { onClose: () => void }) {
  const [firstDay, setFirstDay] = useState('');
  const [lastDay, setLastDay] = useState('');
  const [manifests, setManifests] = useState(false);

  async function exportBundle() {
    const period = { from: startOf(firstDay, 0), to: startOf(lastDay, 1) };
    const path = await pickExportPath('bundle');
    if (!path) return;
    const { events, registers } = await call('evidence.export', { path, manifests, ...period });
    showDone(
      `Saved ${formatCount(events, 'event')} and ${formatCount(registers, 'register')} as ${path}`,
    );
  }

  return (
    <FormDialog
      title="Export a bundle"
      submitLabel="Export…"
      onSubmit={exportBundle}
      onClose={onClose}
    >
      <p className="muted">
        The log and every register of a period. Leave a day empty for no limit.
      </p>
      <div className="columns">
        <TextField type="date" label="First day" value={firstDay} onChange={setFirstDay} />
        <TextField type="date" label="Last day" value={lastDay} onChange={setLastDay} />
      </div>
      <Checkbox
        label="Attach the cards"
        description="The auditor can then read what was approved. Cards may hold values from your data."
        isSelected={manifests}
        onChange={setManifests}
      />
    </FormDialog>
  );
}
