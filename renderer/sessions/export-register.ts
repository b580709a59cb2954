import { showDone } from '../components/toasts.tsx';
import { call } from '../gateway/call.ts';
import { saveText } from '../gateway/files.ts';

export async function exportRegister(
  session: string,
  attach?: { manifests: boolean; passages: boolean },
): Promise<void> {
  const register = await call('register.export', { session, ...attach });
  const path = await saveText({
    title: 'Export the exposure register',
    suggestedName: `register-${session}.json`,
    filters: [{ name: 'Registers', extensions: ['json'] }],
    text: JSON.stringify(register, null, 2),
  });
  if (path) showDone(`Saved the register as ${path}`);
}
