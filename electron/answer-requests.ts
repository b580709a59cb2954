import { type BrowserWindow, ipcMain, type IpcMainInvokeEvent } from 'electron';
import { APP_URL } from './app-scheme.ts';
import {
  type RequestHandlers,
  type WindowRequest,
  windowRequests,
} from '../gateway/contract/bridge.ts';
import { parseInput, SallyportError, toRefusal } from '../gateway/contract/errors.ts';
import { REQUEST_CHANNEL } from './channels.ts';

function isRequest(name: unknown): name is WindowRequest {
  return typeof name === 'string' && Object.hasOwn(windowRequests, name);
}

/** The page is treated as a stranger: its frame and its input are checked on every message. */
export function answerRequests(window: BrowserWindow, handlers: RequestHandlers): void {
  function answer({ senderFrame }: IpcMainInvokeEvent, name: unknown, input: unknown) {
    if (senderFrame !== window.webContents.mainFrame || senderFrame.url !== APP_URL) {
      throw new SallyportError('denied', "Only Sallyport's own page may send requests.");
    }
    if (!isRequest(name)) throw new SallyportError('not_found', 'There is no such request.');
    const handler = handlers[name] as (input: unknown) => unknown;
    return handler(parseInput(windowRequests[name], input, 'What was entered'));
  }

  ipcMain.handle(REQUEST_CHANNEL, async (event, name: unknown, input: unknown) => {
    try {
      return { value: await answer(event, name, input) };
    } catch (error) {
      return toRefusal(error);
    }
  });
}
