import '../gateway/guard/network-guard.ts';
import { createHash } from 'node:crypto';
import path from 'node:path';
import { app, powerMonitor } from 'electron';
import type { WindowEvent } from '../gateway/contract/bridge.ts';
import { answerRequests } from './answer-requests.ts';
import { registerAppScheme, serveApp } from './app-scheme.ts';
import { EVENT_CHANNEL } from './channels.ts';
import { createDesk } from './desk.ts';
import { fileDialogs } from './file-dialogs.ts';
import { hardenApp, refusedSwitch } from './harden.ts';
import { installation } from './installation.ts';
import { bringForward, openMainWindow } from './main-window.ts';
import { installMenu } from './menu.ts';
import { createNotifier } from './notifier.ts';

const FIRST_PAINT_MS = 150;
const installed = installation();

function run() {
  serveApp();
  const window = openMainWindow();
  function send(event: WindowEvent) {
    if (!window.isDestroyed()) window.webContents.send(EVENT_CHANNEL, event);
  }
  const notify = createNotifier(window, () => send({ type: 'command', command: 'inbox' }));
  const resetPage = () => window.isDestroyed() || window.webContents.reload();
  const desk = createDesk(installed, { send, resetPage, notify });

  answerRequests(window, { ...desk.requests, ...fileDialogs(window, desk.outsideWorkspace) });
  installMenu({
    command: (command) => send({ type: 'command', command }),
    lock: desk.requests.lock,
  });
  // Opening the gateway holds this process for a moment, so the page is drawn first.
  window.webContents.on('did-finish-load', () =>
    setTimeout(() => void desk.requests.reopen(), FIRST_PAINT_MS),
  );
  window.webContents.on('input-event', desk.noteActivity);
  // Timers stand still while the machine sleeps.
  powerMonitor.on('suspend', desk.requests.lock);
  powerMonitor.on('lock-screen', desk.requests.lock);
  app.on('second-instance', () => bringForward(window));
  app.once('will-quit', (event) => {
    // Closing signs the log's last checkpoint, so the process must outlive it.
    event.preventDefault();
    desk.close().then(() => app.exit(), fail);
  });
}

function fail(error: unknown) {
  console.error(error);
  app.exit(1);
}

// Electron allows one instance for each profile, so each workspace gets a profile of its own.
const profile = createHash('sha256').update(installed.home).digest('hex').slice(0, 16);
app.setPath('userData', path.join(app.getPath('userData'), 'windows', profile));

const refused = refusedSwitch();
if (refused) {
  fail(`Sallyport does not run with --${refused}. Start it without that switch.`);
} else if (app.requestSingleInstanceLock()) {
  // The page is text. This leaves the GPU to the model, and a bad driver cannot blank the window.
  app.disableHardwareAcceleration();
  hardenApp();
  registerAppScheme();
  app.on('window-all-closed', () => app.quit());
  app.whenReady().then(run).catch(fail);
} else {
  app.exit();
}
