import path from 'node:path';
import { app, BrowserWindow, dialog, nativeTheme, type Rectangle, screen } from 'electron';
import { APP_URL } from './app-scheme.ts';
import { offerContextMenu } from './context-menu.ts';
import { recall, remember } from './remembered.ts';

/** The page's own canvas colour, so that nothing flashes before it is drawn. */
const CANVAS = { light: '#f5f6f7', dark: '#15181c' };

/** The display that it was left on may be gone, or smaller. */
function placeOnScreen(bounds: Rectangle | undefined): Partial<Rectangle> {
  const area = (bounds ? screen.getDisplayMatching(bounds) : screen.getPrimaryDisplay()).workArea;
  const width = Math.min(bounds?.width ?? 1360, area.width);
  const height = Math.min(bounds?.height ?? 860, area.height);
  if (!bounds) return { width, height };
  const x = Math.max(area.x, Math.min(bounds.x, area.x + area.width - width));
  const y = Math.max(area.y, Math.min(bounds.y, area.y + area.height - height));
  return { x, y, width, height };
}

export function openMainWindow(): BrowserWindow {
  const { bounds, maximized, theme } = recall();
  nativeTheme.themeSource = theme;
  const window = new BrowserWindow({
    ...placeOnScreen(bounds),
    minWidth: 640,
    minHeight: 400,
    title: 'Sallyport',
    backgroundColor: nativeTheme.shouldUseDarkColors ? CANVAS.dark : CANVAS.light,
    webPreferences: {
      preload: path.join(import.meta.dirname, '../preload/preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
      webgl: false,
      devTools: !app.isPackaged,
    },
  });
  if (maximized) window.maximize();
  window.on('close', () => {
    remember({
      bounds: window.getNormalBounds(),
      maximized: window.isMaximized(),
      theme: nativeTheme.themeSource,
    });
  });
  // The page holds nothing that the ledger does not, so after a crash it is simply drawn again.
  window.webContents.on('render-process-gone', (_, { reason }) => {
    if (reason === 'crashed' || reason === 'oom') window.webContents.reload();
  });
  // The page holds the window open only while it shows a recovery code.
  window.webContents.on('will-prevent-unload', (event) => {
    const choice = dialog.showMessageBoxSync(window, {
      type: 'warning',
      message: 'The recovery code will not be shown again.',
      buttons: ['Go back', 'Close anyway'],
      cancelId: 0,
    });
    if (choice === 1) event.preventDefault();
  });
  offerContextMenu(window);
  void window.loadURL(APP_URL);
  return window;
}

export function bringForward(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.show();
}
