import { Archive } from 'lucide-react';
import { Button } from '../components/button.tsx';
import { Facts } from '../components/facts.tsx';
import { Screen, Section } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { showDone } from '../components/toasts.tsx';
import { DoctorSection } from '../doctor/doctor-section.tsx';
import { request } from '../gateway/bridge.ts';
import { call } from '../gateway/call.ts';
import { pickPath } from '../gateway/files.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { useWindowState } from '../gateway/window-state.ts';
import { LocksSection } from '../locks/locks-section.tsx';
import { goTo } from '../shell/navigation.ts';
import { formatCount } from '../text/format.ts';
import { ProfileSection } from './profile-section.tsx';

async function backUp() {
  const suggestedName = `sallyport-backup-${new Date().toISOString().slice(0, 10)}`;
  const path = await pickPath({ kind: 'new', title: 'Back up into a new folder', suggestedName });
  if (!path) return;
  const backup = await call('workspace.backup', { path });
  showDone(
    `Backed up ${formatCount(backup.events, 'audit event')} and all the data to ${backup.path}`,
  );
}

export function WorkspaceScreen() {
  const home = useWindowState((state) => state.window?.home);
  const status = useOperation('workspace.status', {});
  const policy = useOperation('policy.get', {});
  return (
    <Screen title="Workspace">
      <Loaded query={status}>
        {({ workspace }) => <Facts facts={{ Folder: home, Id: <code>{workspace}</code> }} />}
      </Loaded>
      <LocksSection />
      <ProfileSection />
      <Section
        title="Backup"
        description="A copy of everything, at one position in the audit log. The data in it is not encrypted, so keep it on an encrypted disk."
      >
        <div className="row">
          <TaskButton icon={Archive} task={backUp}>
            Back up…
          </TaskButton>
        </div>
      </Section>
      <Section
        title="Restore"
        description="A restore replaces the workspace, so it is done with nobody signed in: choose “Restore a backup” on the sign-in screen."
      >
        <div className="row">
          <TaskButton task={() => request('signOut', {})}>Sign out to restore</TaskButton>
        </div>
      </Section>
      <DoctorSection />
      <Section title="Retention">
        <Loaded query={policy}>
          {({ policy }) => (
            <Facts
              facts={{
                'Audit events': `${formatCount(policy.auditRetentionDays, 'day')}, and until they are exported`,
                Conversations: formatCount(policy.transcriptRetentionDays, 'day'),
                'Legal hold': policy.legalHold ? <strong>On: nothing is deleted</strong> : 'Off',
              }}
            />
          )}
        </Loaded>
        <div className="row">
          <Button onPress={() => goTo('policy')}>Change in the policy</Button>
        </div>
      </Section>
    </Screen>
  );
}
