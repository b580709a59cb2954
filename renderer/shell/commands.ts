import {
  FilePlus,
  FolderPlus,
  KeyRound,
  Lock,
  LogOut,
  MessageSquareText,
  OctagonX,
} from 'lucide-react';
import type { MenuCommand } from '../../gateway/contract/bridge.ts';
import { OPERATORS } from '../../gateway/contract/roles.ts';
import type { MenuEntry } from '../components/menu.tsx';
import { showFailure } from '../components/toasts.tsx';
import { request } from '../gateway/bridge.ts';
import { useHolds } from '../gateway/use-holds.ts';
import { useWindowEvents } from '../gateway/use-window-events.ts';
import { pickAndImport } from '../knowledge/import-paths.ts';
import { goTo, showDialog, toggleDrawer } from './navigation.ts';
import { useScreens } from './screens.ts';

export const ACCOUNT_COMMANDS: MenuEntry[] = [
  { label: 'Change passphrase…', icon: KeyRound, onAction: () => showDialog('passphrase') },
  { label: 'Lock', icon: Lock, onAction: () => void request('lock', {}) },
  { label: 'Sign out', icon: LogOut, onAction: () => void request('signOut', {}) },
];

function run(command: MenuCommand) {
  switch (command) {
    case 'palette':
    case 'stop':
      return showDialog(command);
    case 'drawer':
      return toggleDrawer();
    case 'import_files':
      return void pickAndImport('files').catch(showFailure);
    case 'import_folder':
      return void pickAndImport('folder').catch(showFailure);
    default:
      return goTo(command);
  }
}

export function useMenuCommands(): void {
  useWindowEvents((event) => {
    if (event.type === 'command') run(event.command);
  });
}

/** All that the palette offers this person. */
export function useCommands(): MenuEntry[] {
  const { screens } = useScreens();
  const imports = [
    { label: 'Import files…', icon: FilePlus, onAction: () => run('import_files') },
    { label: 'Import a folder…', icon: FolderPlus, onAction: () => run('import_folder') },
  ];
  return [
    ...screens.map(({ id, label, icon }) => ({
      label: `Go to ${label}`,
      icon,
      onAction: () => goTo(id),
    })),
    { label: 'Show or hide the agent', icon: MessageSquareText, onAction: toggleDrawer },
    ...(useHolds(OPERATORS) ? imports : []),
    ...ACCOUNT_COMMANDS,
    { label: 'Emergency stop…', icon: OctagonX, onAction: () => run('stop') },
  ];
}
