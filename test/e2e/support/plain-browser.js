// Chromium with none of the app in it: no preload, no scheme of its own and no gateway.
import { app, BrowserWindow } from 'electron';

app.disableHardwareAcceleration();
app.whenReady().then(() => new BrowserWindow({ width: 1100, height: 900 }).loadURL('about:blank'));
