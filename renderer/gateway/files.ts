import type { RequestInput } from '../../gateway/contract/bridge.ts';
import { request } from './bridge.ts';

/** One path from a native dialog: `new` names a file or folder that does not exist yet. */
export async function pickPath(dialog: RequestInput<'pick'>): Promise<string | undefined> {
  const [path] = await request('pick', dialog);
  return path;
}

/** Saves text where the person chooses. Resolves to the path, unless they cancelled. */
export function saveText(file: RequestInput<'save'>): Promise<string | undefined> {
  return request('save', file);
}
