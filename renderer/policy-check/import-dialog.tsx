import { useState } from 'react';
import type { ImporterKind } from '../../gateway/contract/operations/analysis.ts';
import { FormDialog } from '../components/dialog.tsx';
import { type Option, RadioGroup, TextField } from '../components/fields.tsx';
import { PathField } from '../components/path-field.tsx';
import { showDone } from '../components/toasts.tsx';
import { call } from '../gateway/call.ts';
import { formatCount } from '../text/format.ts';

const KINDS: Option<ImporterKind>[] = [
  {
    id: 'workflows',
    label: 'GitHub Actions workflows',
    description: 'One repository’s folder of them.',
  },
  {
    id: 'github-scopes',
    label: 'A GitHub token’s scopes',
    description: 'A saved header, a token answer or a list.',
  },
  {
    id: 'slack-scopes',
    label: 'A Slack app’s scopes',
    description: 'Its manifest, a token answer or a list.',
  },
  { id: 'mcp', label: 'An MCP server’s tools', description: 'Its saved answer to tools/list.' },
];

interface Props {
  world: string;
  onImported: (world: string) => void;
  onClose: () => void;
}

export function ImportDialog({ world, onImported, onClose }: Props) {
  const [kind, setKind] = useState<ImporterKind>('workflows');
  const [path, setPath] = useState('');
  const [system, setSystem] = useState('');
  async function add() {
    const added = await call('policy.import', {
      kind,
      path,
      world,
      system: system.trim() || undefined,
    });
    onImported(added.world);
    const gaps = formatCount(added.unknown.length, 'thing');
    showDone(
      added.unknown.length > 0
        ? `Added to the world, with ${gaps} not understood. No check passes while any is under “unknown”.`
        : 'Added to the world.',
    );
  }
  const isFolder = kind === 'workflows';
  return (
    <FormDialog
      title="Add to the world from files"
      submitLabel="Add"
      onSubmit={add}
      onClose={onClose}
    >
      <RadioGroup
        label="What the files hold"
        hideLabel
        options={KINDS}
        value={kind}
        onChange={setKind}
      />
      <PathField
        label={isFolder ? 'Folder' : 'File'}
        kind={isFolder ? 'folder' : 'file'}
        value={path}
        onChange={setPath}
      />
      <TextField
        label="Name of the system"
        description="Only needed to keep two repositories or servers apart."
        value={system}
        onChange={setSystem}
      />
    </FormDialog>
  );
}
