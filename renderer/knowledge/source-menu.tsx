import { Ellipsis } from 'lucide-react';
import { useState } from 'react';
import type { ImportMode, Source } from '../../gateway/contract/knowledge/sources.ts';
import { ADMINS, OPERATORS } from '../../gateway/contract/roles.ts';
import { IconButton } from '../components/button.tsx';
import { Menu, type MenuEntry } from '../components/menu.tsx';
import { showFailure } from '../components/toasts.tsx';
import { pickPath } from '../gateway/files.ts';
import { propose } from '../gateway/propose.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { importOne } from './import-paths.ts';
import { LabelsDialog } from './labels-dialog.tsx';

const MODES: [ImportMode, string][] = [
  ['replace', 'Replace its rows from a file…'],
  ['append', 'Add rows from a file…'],
  ['upsert', 'Update rows by key from a file…'],
];

function entry(label: string, work: () => Promise<unknown>): MenuEntry {
  return { label, onAction: () => void work().catch(showFailure) };
}

/** Each of these leads to a card. */
export function SourceMenu({ kb, source }: { kb: string; source: Source }) {
  const [operator, admin] = [useHolds(OPERATORS), useHolds(ADMINS)];
  const [labelling, setLabelling] = useState(false);
  const named = { kb, source: source.id };
  const [into, ...otherTypes] = source.types ?? [];

  async function reimport(mode: ImportMode) {
    const path = await pickPath({ kind: 'file', title: `Import into ${into}` });
    if (path) await importOne({ kb, path, into, mode });
  }

  const entries: MenuEntry[] = [];
  if (operator && source.status === 'ready') {
    if (into && otherTypes.length === 0)
      entries.push(...MODES.map(([mode, label]) => entry(label, () => reimport(mode))));
    if (admin) entries.push({ label: 'Readers and labels…', onAction: () => setLabelling(true) });
    entries.push(entry('Withdraw…', () => propose('source.withdraw', named)));
  }
  if (admin && source.status !== 'purged' && source.status !== 'refused') {
    entries.push(entry('Erase for good…', () => propose('source.purge', named)));
  }
  if (entries.length === 0) return null;
  return (
    <>
      <Menu entries={entries}>
        <IconButton icon={Ellipsis} label={`Change ${source.name}`} />
      </Menu>
      {labelling && <LabelsDialog kb={kb} source={source} onClose={() => setLabelling(false)} />}
    </>
  );
}
