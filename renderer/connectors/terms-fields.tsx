import { type ToolTerms, toolTerms } from '../../gateway/contract/operations/connectors.ts';
import { Checkbox, RadioGroup, TextField } from '../components/fields.tsx';
import { LinesField } from '../components/lines-field.tsx';

const TIERS = [
  { id: '3', label: 'Each call waits for approval', description: 'Tier 3.' },
  { id: '2', label: 'It writes, with no approval', description: 'Tier 2.' },
  { id: '1', label: 'It only reads', description: 'Tier 1. You vouch that it changes nothing.' },
];

interface Props<Key extends keyof ToolTerms> {
  terms: Pick<ToolTerms, Key>;
  set: (change: Partial<Pick<ToolTerms, Key>>) => void;
}

export function TierField({ terms, set }: Props<'tier' | 'effects'>) {
  return (
    <RadioGroup
      label="What a call does"
      options={TIERS}
      value={String(terms.tier)}
      onChange={(tier) =>
        set({ tier: toolTerms.shape.tier.parse(Number(tier)), effects: undefined })
      }
    />
  );
}

export function OutputFields({ terms, set }: Props<'readers' | 'trusted'>) {
  return (
    <>
      <LinesField
        label="Reader groups"
        description="Who may call it and read its output. Empty means everyone."
        initial={terms.readers}
        onChange={(readers) => set({ readers })}
      />
      <Checkbox
        label="Trust its output"
        description="It will not taint a session."
        isSelected={terms.trusted}
        onChange={(trusted) => set({ trusted })}
      />
    </>
  );
}

export function WriteFields({ terms, set }: Props<'idempotent' | 'reversible' | 'commitClass'>) {
  return (
    <>
      <Checkbox
        label="Safe to repeat"
        description="An unanswered call is sent once more."
        isSelected={terms.idempotent}
        onChange={(idempotent) => set({ idempotent })}
      />
      <Checkbox
        label="Can be taken back"
        description="By a person, in the tool itself."
        isSelected={terms.reversible}
        onChange={(reversible) => set({ reversible })}
      />
      <TextField
        label="Commit class"
        description="What its cards call the change."
        value={terms.commitClass}
        onChange={(commitClass) => set({ commitClass })}
      />
    </>
  );
}
