import { type BrowserWindow, Menu } from 'electron';

/** Electron has no right-click menu of its own. */
export function offerContextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_, { isEditable, selectionText, editFlags }) => {
    if (!isEditable && !selectionText) return;
    const roles = isEditable
      ? (['cut', 'copy', 'paste', 'selectAll'] as const)
      : (['copy'] as const);
    const { canCut: cut, canCopy: copy, canPaste: paste, canSelectAll: selectAll } = editFlags;
    const can = { cut, copy, paste, selectAll };
    Menu.buildFromTemplate(roles.map((role) => ({ role, enabled: can[role] }))).popup({ window });
  });
}
