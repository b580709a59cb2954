import { app, Menu, type MenuItemConstructorOptions as Item, nativeTheme } from 'electron';
import type { MenuCommand } from '../gateway/contract/bridge.ts';

interface MenuActions {
  command: (command: MenuCommand) => void;
  lock: () => void;
}

const separator: Item = { type: 'separator' };

function themeItem(label: string, theme: typeof nativeTheme.themeSource): Item {
  const checked = nativeTheme.themeSource === theme;
  return {
    id: theme,
    label,
    type: 'radio',
    checked,
    click: () => (nativeTheme.themeSource = theme),
  };
}

export function installMenu({ command, lock }: MenuActions): void {
  function item(id: MenuCommand, label: string, accelerator: string): Item {
    return { id, label, accelerator, click: () => command(id) };
  }
  const file = [
    item('import_files', 'Import Files…', 'CmdOrCtrl+O'),
    item('import_folder', 'Import a Folder…', 'CmdOrCtrl+Shift+O'),
    separator,
    { id: 'lock', label: 'Lock', accelerator: 'CmdOrCtrl+L', click: lock },
    item('stop', 'Emergency Stop…', 'CmdOrCtrl+.'),
    separator,
    { role: 'quit' },
  ] satisfies Item[];
  const view = [
    item('palette', 'Command Palette…', 'CmdOrCtrl+K'),
    item('drawer', 'Agent Drawer', 'CmdOrCtrl+J'),
    separator,
    {
      label: 'Appearance',
      submenu: [
        themeItem('System', 'system'),
        themeItem('Light', 'light'),
        themeItem('Dark', 'dark'),
      ],
    },
    { role: 'zoomIn' },
    // On most keyboards Plus needs Shift, which nobody presses to zoom.
    { role: 'zoomIn', accelerator: 'CmdOrCtrl+=', visible: false },
    { role: 'zoomOut' },
    { role: 'resetZoom' },
    { role: 'togglefullscreen' },
  ] satisfies Item[];
  const go = [
    item('knowledge', 'Knowledge', 'CmdOrCtrl+1'),
    item('inbox', 'Inbox', 'CmdOrCtrl+2'),
    item('history', 'History', 'CmdOrCtrl+3'),
    item('sessions', 'Sessions', 'CmdOrCtrl+4'),
    item('audit', 'Audit Log', 'CmdOrCtrl+5'),
    item('verify', 'Verify', 'CmdOrCtrl+6'),
  ];
  app.setAboutPanelOptions({ applicationName: 'Sallyport', applicationVersion: app.getVersion() });
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(process.platform === 'darwin' ? [{ role: 'appMenu' } as const] : []),
      { label: '&File', submenu: file },
      { role: 'editMenu' },
      { label: '&View', submenu: view },
      { label: '&Go', submenu: go },
      { label: '&Help', submenu: [{ role: 'about' }] },
    ]),
  );
}
