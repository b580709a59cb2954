import { useState } from 'react';
import {
  type AdvertisedTool,
  type ToolTerms,
  toolTerms,
} from '../../gateway/contract/operations/connectors.ts';
import { FormDialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { Facts } from '../components/facts.tsx';
import { Checkbox, RadioGroup, TextField } from '../components/fields.tsx';
import { LinesField } from '../components/lines-field.tsx';
import { propose } from '../gateway/propose.ts';
import { EffectsField } from './effects-field.tsx';

const TIERS = [
  { id: '3', label: 'Each call waits for approval', description: 'Tier 3.' },
  { id: '2', label: 'It writes, with no approval', description: 'Tier 2.' },
  { id: '1', label: 'It only reads', description: 'Tier 1. You vouch that it changes nothing.' },
];

interface Props {
  connector: string;
  tool: AdvertisedTool;
  earlier?: ToolTerms;
  onClose: () => void;
}

export function ReviewDialog({ connector, tool, earlier, onClose }: Props) {
  const { definition, pin, hints } = tool;
  const [terms, setTerms] = useState(earlier ?? toolTerms.parse({ readers: [] }));
  const set = (change: Partial<ToolTerms>) => setTerms({ ...terms, ...change });
  return (
    <FormDialog
      wide
      title={`Review ${definition.name}`}
      submitLabel="Review…"
      onSubmit={() =>
        propose('connector.review', { connector, tool: definition.name, pin, ...terms })
      }
      onClose={onClose}
    >
      <Facts
        facts={{
          Description: <Exact>{definition.description}</Exact>,
          'Input schema': (
            <code className="wrap">
              <Exact>{JSON.stringify(definition.inputSchema)}</Exact>
            </code>
          ),
          'The server claims': hints.length > 0 && hints.join(', '),
        }}
      />
      <div className="columns">
        <RadioGroup
          label="What a call does"
          options={TIERS}
          value={String(terms.tier)}
          onChange={(tier) =>
            set({ tier: toolTerms.shape.tier.parse(Number(tier)), effects: undefined })
          }
        />
        <div className="stack">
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
          {terms.tier > 1 && (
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
                value={terms.commitClass}
                onChange={(commitClass) => set({ commitClass })}
              />
            </>
          )}
        </div>
        <EffectsField terms={terms} onChange={(effects) => set({ effects })} />
      </div>
    </FormDialog>
  );
}
