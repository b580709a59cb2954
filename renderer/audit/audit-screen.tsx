import './audit.css';
import { Download, Package } from 'lucide-react';
import { useState } from 'react';
import { Button } from '../components/button.tsx';
import { Screen } from '../components/screen.tsx';
import { Tabs } from '../components/tabs.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { showDone } from '../components/toasts.tsx';
import { call } from '../gateway/call.ts';
import { formatCount } from '../text/format.ts';
import { BundleDialog } from './bundle-dialog.tsx';
import { KeysTab } from './keys-tab.tsx';
import { LogTab } from './log-tab.tsx';
import { pickExportPath } from './pick-export-path.ts';
import { RecallTab } from './recall-tab.tsx';
import { RegistersTab } from './registers-tab.tsx';

async function exportLog(): Promise<void> {
  const path = await pickExportPath('log');
  if (!path) return;
  const { events } = await call('audit.export', { path });
  showDone(`Saved ${formatCount(events, 'event')} as ${path}`);
}

export function AuditScreen() {
  const [tab, setTab] = useState('log');
  const [session, setSession] = useState<string>();
  const [bundling, setBundling] = useState(false);

  function showSession(id?: string) {
    setSession(id);
    setTab('log');
  }

  const actions = (
    <>
      <TaskButton icon={Download} task={exportLog}>
        Export the log…
      </TaskButton>
      <Button icon={Package} onPress={() => setBundling(true)}>
        Export a bundle…
      </Button>
    </>
  );
  return (
    <Screen fill title="Audit log" actions={actions}>
      <div className="audit">
        <Tabs
          label="Audit"
          value={tab}
          onChange={setTab}
          tabs={[
            {
              id: 'log',
              label: 'Log',
              content: <LogTab session={session} onSession={showSession} />,
            },
            {
              id: 'registers',
              label: 'Registers',
              content: <RegistersTab onSession={showSession} />,
            },
            { id: 'recall', label: 'Recall', content: <RecallTab onSession={showSession} /> },
            { id: 'keys', label: 'Keys', content: <KeysTab /> },
          ]}
        />
      </div>
      {bundling && <BundleDialog onClose={() => setBundling(false)} />}
    </Screen>
  );
}
