import { create } from 'zustand';

export type ScreenId =
  | 'knowledge'
  | 'inbox'
  | 'history'
  | 'sessions'
  | 'audit'
  | 'verify'
  | 'models'
  | 'users'
  | 'connectors'
  | 'policy'
  | 'workspace';

interface Navigation {
  /** Unset until the person moves, so that each role starts where its work is. */
  screen?: ScreenId;
  drawerOpen: boolean;
  dialog?: 'palette' | 'stop' | 'passphrase';
}

export const useNavigation = create<Navigation>(() => ({ drawerOpen: false }));

export function goTo(screen: ScreenId): void {
  useNavigation.setState({ screen });
}

export function toggleDrawer(): void {
  useNavigation.setState(({ drawerOpen }) => ({ drawerOpen: !drawerOpen }));
}

export function showDialog(dialog: Navigation['dialog']): void {
  useNavigation.setState({ dialog });
}
