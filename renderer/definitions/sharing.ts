import { FileInput, FileOutput } from 'lucide-react';
import type { MenuEntry } from '../components/menu.tsx';
import { showDone, showFailure } from '../components/toasts.tsx';
import { call } from '../gateway/call.ts';
import { pickPath } from '../gateway/files.ts';
import { propose } from '../gateway/propose.ts';

async function importDefinitions(kb: string): Promise<void> {
  const path = await pickPath({ kind: 'file', title: 'Import definitions' });
  if (path) await propose('definitions.import', { kb, path });
}

async function exportDefinitions(kb: string): Promise<void> {
  const path = await pickPath({
    kind: 'new',
    title: 'Export definitions',
    suggestedName: `${kb} definitions.json`,
  });
  if (!path) return;
  const { leftOut } = await call('definitions.export', { kb, path });
  showDone(`Saved ${path}.${leftOut.length > 0 ? ` Left out: ${leftOut.join('; ')}` : ''}`);
}

export function sharingEntries(kb: string): MenuEntry[] {
  return [
    {
      label: 'Definitions…',
      icon: FileInput,
      onAction: () => void importDefinitions(kb).catch(showFailure),
    },
    {
      label: 'Export these definitions…',
      icon: FileOutput,
      onAction: () => void exportDefinitions(kb).catch(showFailure),
    },
  ];
}
