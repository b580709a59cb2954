import {
  Cpu,
  Database,
  HardDrive,
  History,
  Inbox,
  KeyRound,
  type LucideIcon,
  Plug,
  Scale,
  ScrollText,
  ShieldCheck,
  Users,
} from 'lucide-react';
import type { ComponentType } from 'react';
import { ADMINS, AUDITORS, EVERYONE, type Role } from '../../gateway/contract/roles.ts';
import { holdsAny } from '../../gateway/formats/role-rules.ts';
import { AuditScreen } from '../audit/audit-screen.tsx';
import { ConnectorsScreen } from '../connectors/connectors-screen.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import { HistoryScreen } from '../history/history-screen.tsx';
import { InboxScreen } from '../inbox/inbox-screen.tsx';
import { KnowledgeScreen } from '../knowledge/knowledge-screen.tsx';
import { ModelsScreen } from '../models/models-screen.tsx';
import { PolicyScreen } from '../policy/policy-screen.tsx';
import { SessionsScreen } from '../sessions/sessions-screen.tsx';
import { UsersScreen } from '../users/users-screen.tsx';
import { VerifyScreen } from '../verify/verify-screen.tsx';
import { WorkspaceScreen } from '../workspace/workspace-screen.tsx';
import { type ScreenId, useNavigation } from './navigation.ts';

export interface ScreenEntry {
  id: ScreenId;
  label: string;
  group: 'Work' | 'Evidence' | 'Admin';
  icon: LucideIcon;
  roles: readonly Role[];
  View: ComponentType;
}

const work = { group: 'Work', roles: EVERYONE } as const;
const evidence = { group: 'Evidence', roles: EVERYONE } as const;
const admin = { group: 'Admin', roles: ADMINS } as const;

/** The sidebar and the command palette are both drawn from this. */
const SCREENS: ScreenEntry[] = [
  { ...work, id: 'knowledge', label: 'Knowledge', icon: Database, View: KnowledgeScreen },
  { ...work, id: 'inbox', label: 'Inbox', icon: Inbox, View: InboxScreen },
  { ...work, id: 'history', label: 'History', icon: History, View: HistoryScreen },
  { ...evidence, id: 'sessions', label: 'Sessions', icon: KeyRound, View: SessionsScreen },
  {
    ...evidence,
    id: 'audit',
    label: 'Audit log',
    icon: ScrollText,
    View: AuditScreen,
    roles: AUDITORS,
  },
  { ...evidence, id: 'verify', label: 'Verify', icon: ShieldCheck, View: VerifyScreen },
  { ...admin, id: 'users', label: 'Users', icon: Users, View: UsersScreen },
  { ...admin, id: 'policy', label: 'Policy', icon: Scale, View: PolicyScreen },
  { ...admin, id: 'models', label: 'Models', icon: Cpu, View: ModelsScreen },
  { ...admin, id: 'connectors', label: 'Connectors', icon: Plug, View: ConnectorsScreen },
  { ...admin, id: 'workspace', label: 'Workspace', icon: HardDrive, View: WorkspaceScreen },
];

function firstScreen(roles: Role[]): ScreenId {
  if (holdsAny(roles, ['admin', 'operator'])) return 'knowledge';
  return roles.includes('approver') ? 'inbox' : 'audit';
}

/** The screens that this person's roles can use, and the one that is showing. */
export function useScreens() {
  const roles = useOperation('user.current', {}).data?.roles ?? [];
  const wanted = useNavigation((state) => state.screen);
  const screens = SCREENS.filter((screen) => holdsAny(roles, screen.roles));
  const byId = (id: ScreenId | undefined) => screens.find((screen) => screen.id === id);
  return { screens, current: byId(wanted) ?? byId(firstScreen(roles)) };
}
