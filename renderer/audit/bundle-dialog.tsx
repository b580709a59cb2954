import { useState } from 'react';
import { FormDialog } from '../components/dialog.tsx';
import { Checkbox } from '../components/fields.tsx';
import { showDone } from '../components/toasts.tsx';
import { call } from '../gateway/call.ts';
import { formatCount } from '../text/format.ts';
import { pickExportPath } from './pick-export-path.ts';
import { ALL_DAYS, PeriodFields, periodOf } from './period-fields.tsx';

export function BundleDialog({ onClose }: { onClose: () => void }) {
  const [days, setDays] = useState(ALL_DAYS);
  const [manifests, setManifests] = useState(false);

  async function exportBundle() {
    const period = periodOf(days);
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
        <PeriodFields value={days} onChange={setDays} />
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
