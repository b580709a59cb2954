import { Bot, Pin } from 'lucide-react';
import { useState } from 'react';
import type { ContextItem } from '../../gateway/contract/operations/drawer.ts';
import { OPERATORS } from '../../gateway/contract/roles.ts';
import { IconButton } from '../components/button.tsx';
import { useHolds } from '../gateway/use-holds.ts';
import { AssistantsDialog } from './assistants-dialog.tsx';
import { ContextDialog } from './context-dialog.tsx';
import { ToolsSelect, type Tools } from './tools-select.tsx';

interface Props {
  kb: string;
  tools: Tools;
  onTools: (tools: Tools) => void;
  context: ContextItem[];
  onContext: (items: ContextItem[]) => Promise<unknown>;
}

/** What the next turn is given: its tools, and what it keeps in view. */
export function TurnOptions({ kb, tools, onTools, context, onContext }: Props) {
  const operator = useHolds(OPERATORS);
  const [dialog, setDialog] = useState<'context' | 'assistants'>();
  const close = () => setDialog(undefined);
  return (
    <div className="row">
      <div className="grow">
        <ToolsSelect kb={kb} value={tools} onChange={onTools} />
      </div>
      <IconButton
        icon={Pin}
        label="What the agent keeps in view"
        onPress={() => setDialog('context')}
      />
      {operator && (
        <IconButton icon={Bot} label="Assistants" onPress={() => setDialog('assistants')} />
      )}
      {dialog === 'context' && (
        <ContextDialog kb={kb} items={context} onSave={onContext} onClose={close} />
      )}
      {dialog === 'assistants' && <AssistantsDialog kb={kb} onClose={close} />}
    </div>
  );
}
