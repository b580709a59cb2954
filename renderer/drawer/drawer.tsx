import './drawer.css';
import { Cpu, Database, OctagonX, Power } from 'lucide-react';
import type { ReactNode } from 'react';
import { ADMINS } from '../../gateway/contract/roles.ts';
import { Boundary } from '../components/boundary.tsx';
import { Empty } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { propose } from '../gateway/propose.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { useKb } from '../knowledge/place.ts';
import { ModelChoices } from '../models/model-choices.tsx';
import { useNavigation } from '../shell/navigation.ts';
import { Conversation } from './conversation.tsx';
import { DrawerHeader } from './drawer-header.tsx';

/** Why the agent cannot be asked anything yet, with the way forward. */
function useObstacle(): ReactNode {
  const admin = useHolds(ADMINS);
  const status = useOperation('workspace.status', {}).data;
  const models = useOperation('model.list', {}).data?.models;
  if (status?.stopped) {
    return (
      <Empty icon={OctagonX} title="Stopped">
        The agent cannot run during an emergency stop.
      </Empty>
    );
  }
  if (status?.locks.agent) {
    return (
      <Empty icon={Power} title="The agent is locked off">
        <code>{status.locks.agent}</code> keeps it off on this machine.
      </Empty>
    );
  }
  if (models?.length === 0) {
    return (
      <Empty icon={Cpu} title="No model yet" action={admin && <ModelChoices />}>
        The agent needs a GGUF model on this machine. {!admin && 'An admin can add one.'}
      </Empty>
    );
  }
  if (status?.agentEnabled === false) {
    const enable = (
      <TaskButton variant="primary" task={() => propose('agent.enable', {})}>
        Switch it on…
      </TaskButton>
    );
    return (
      <Empty icon={Power} title="The agent is off" action={admin && enable}>
        It stays off until an admin switches it on.
      </Empty>
    );
  }
  return undefined;
}

/** Stays mounted while it is hidden, so that a turn and a half-typed message carry on. */
export function Drawer() {
  const open = useNavigation((state) => state.drawerOpen);
  const kb = useKb();
  const obstacle = useObstacle();
  return (
    <aside className="drawer" aria-label="Agent" hidden={!open}>
      <Boundary>
        {kb !== undefined && !obstacle ? (
          <Conversation key={kb} kb={kb} shown={open} />
        ) : (
          <>
            <DrawerHeader title="Agent" />
            {obstacle ?? (
              <Empty icon={Database} title="No knowledgebase yet">
                The agent works on one knowledgebase at a time. Import some data first.
              </Empty>
            )}
          </>
        )}
      </Boundary>
    </aside>
  );
}
