import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { Bridge, WindowEvent } from '../gateway/contract/bridge.ts';
import { EVENT_CHANNEL, REQUEST_CHANNEL } from './channels.ts';

const listeners = new Set<(event: WindowEvent) => void>();
ipcRenderer.on(EVENT_CHANNEL, (_, event: WindowEvent) => {
  for (const listener of listeners) listener(event);
});

const bridge: Bridge = {
  request: (name, input) => ipcRenderer.invoke(REQUEST_CHANNEL, name, input),
  subscribe(listener) {
    listeners.add(listener);
    return () => void listeners.delete(listener);
  },
  pathOf: (file) => webUtils.getPathForFile(file),
};

contextBridge.exposeInMainWorld('sallyport', bridge);
