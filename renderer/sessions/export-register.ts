import { showDone } from '../components/toasts.tsx';
import { call } from '../gateway/call.ts';
import { saveText } from '../gateway/files.ts';

export async function exportRegister(session: string): Promise<void> {
  const register = await call('register.export', { session });
  const path = await saveText({
    title: 'Export the exposure register',
    suggestedName: `register-${session}.json`,
    filters: [{ name: 'Registers', extensions: ['json'] }],
    text: JSON.stringify(register, null, 2),
  });
  if (path) showDone(`Saved the register as ${path}`);
}
