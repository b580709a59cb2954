import { useState } from 'react';
import { DRAWER_LIMITS } from '../../gateway/contract/limits.ts';
import { FormDialog } from '../components/dialog.tsx';
import { NumberField } from '../components/fields.tsx';
import { PathField } from '../components/path-field.tsx';
import { propose } from '../gateway/propose.ts';

export function AddModelDialog({ onClose }: { onClose: () => void }) {
  const [path, setPath] = useState('');
  const [contextTokens, setContext] = useState<number>(DRAWER_LIMITS.contextTokens);
  const [creditMultiplier, setMultiplier] = useState(1);
  const add = () => propose('model.add', { path, contextTokens, creditMultiplier });
  return (
    <FormDialog title="Add a model" submitLabel="Review…" onSubmit={add} onClose={onClose}>
      <PathField label="GGUF file" kind="file" value={path} onChange={setPath} />
      <NumberField
        label="Context, in tokens"
        description="How much the model reads at once, up to its own limit. More takes more memory."
        isRequired
        minValue={DRAWER_LIMITS.leastContextTokens}
        step={1}
        value={contextTokens}
        onChange={setContext}
      />
      <NumberField
        label="Credit multiplier"
        description="A turn costs half a credit, times this."
        isRequired
        minValue={0}
        value={creditMultiplier}
        onChange={setMultiplier}
      />
    </FormDialog>
  );
}
