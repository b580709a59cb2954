// The least that an Electron app can be, with the settings that start it soonest.
import { app, BrowserWindow, Menu } from 'electron';

app.disableHardwareAcceleration();
Menu.setApplicationMenu(null);
app.on('window-all-closed', () => app.quit());
app.whenReady().then(() => {
  new BrowserWindow({ width: 1360, height: 860 }).loadFile(`${import.meta.dirname}/index.html`);
});
