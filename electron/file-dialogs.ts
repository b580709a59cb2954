import fs from 'node:fs/promises';
import { type BrowserWindow, dialog, type OpenDialogOptions } from 'electron';
import type { RequestHandlers, RequestInput } from '../gateway/contract/bridge.ts';

const PROPERTIES = {
  file: ['openFile'],
  files: ['openFile', 'multiSelections'],
  folder: ['openDirectory'],
} satisfies Record<string, OpenDialogOptions['properties']>;

/** The page names no path to write to: the person does, in a native dialog. */
export function fileDialogs(
  window: BrowserWindow,
  outsideWorkspace: (file: string) => Promise<string>,
): Pick<RequestHandlers, 'pick' | 'save'> {
  async function pickNew({ title, suggestedName, filters }: Omit<RequestInput<'pick'>, 'kind'>) {
    const { canceled, filePath } = await dialog.showSaveDialog(window, {
      title,
      filters,
      defaultPath: suggestedName,
      properties: ['showOverwriteConfirmation', 'createDirectory'],
    });
    return canceled ? [] : [filePath];
  }

  return {
    async pick({ kind, ...options }) {
      if (kind === 'new') return pickNew(options);
      const { title, filters } = options;
      const chosen = await dialog.showOpenDialog(window, {
        title,
        filters,
        properties: PROPERTIES[kind],
      });
      return chosen.filePaths;
    },
    async save({ text, encoding, ...options }) {
      const [file] = await pickNew(options);
      if (file) await fs.writeFile(await outsideWorkspace(file), text, { encoding, flush: true });
      return file;
    },
  };
}
