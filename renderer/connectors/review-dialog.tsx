import { useState } from 'react';
import {
  type AdvertisedTool,
  type ToolTerms,
  toolTerms,
} from '../../gateway/contract/operations/connectors.ts';
import { FormDialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { Facts } from '../components/facts.tsx';
import { propose } from '../gateway/propose.ts';
import { EffectsField } from './effects-field.tsx';
import { OutputFields, TierField, WriteFields } from './terms-fields.tsx';
import { ToolArguments } from './tool-arguments.tsx';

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
          Takes: <ToolArguments schema={definition.inputSchema} />,
          'The server claims': hints.length > 0 && hints.join(', '),
        }}
      />
      <div className="columns">
        <TierField terms={terms} set={set} />
        <div className="stack">
          <OutputFields terms={terms} set={set} />
          {terms.tier > 1 && <WriteFields terms={terms} set={set} />}
        </div>
        <EffectsField terms={terms} onChange={(effects) => set({ effects })} />
      </div>
    </FormDialog>
  );
}
