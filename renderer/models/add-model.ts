import { pickPath } from '../gateway/files.ts';
import { propose } from '../gateway/propose.ts';

export async function addModel(path: string): Promise<boolean> {
  return (await propose('model.add', { path })) !== undefined;
}

export async function pickAndAddModel(): Promise<boolean> {
  const filters = [{ name: 'GGUF models', extensions: ['gguf'] }];
  const path = await pickPath({ kind: 'file', title: 'Choose a GGUF model', filters });
  return path !== undefined && addModel(path);
}
