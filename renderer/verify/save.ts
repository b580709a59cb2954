import { createContext, useContext } from 'react';
import { saveText } from '../gateway/files.ts';

/** How a file is saved: by the app's own dialog, unless the page says otherwise. */
export const SaveContext = createContext(saveText);

export function useSave() {
  return useContext(SaveContext);
}
