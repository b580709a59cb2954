import '../../styles/index.css';
import '../../cards/cards.css';
import './offline.css';
import { base64 } from '@scure/base';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import type { RequestInput } from '../../../gateway/contract/bridge.ts';
import { Toasts } from '../../components/toasts.tsx';
import { queryClient } from '../../gateway/query-client.ts';
import { SaveContext } from '../save.ts';
import { VerifyScreen } from '../verify-screen.tsx';

function download({ suggestedName, text, encoding }: RequestInput<'save'>): Promise<string> {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([encoding ? base64.decode(text).slice() : text]));
  link.download = suggestedName;
  link.click();
  return Promise.resolve(suggestedName);
}

const root = document.getElementById('root');
if (!root) throw new Error('The page has no root element.');
createRoot(root).render(
  <QueryClientProvider client={queryClient}>
    <SaveContext value={download}>
      <VerifyScreen />
      <Toasts />
    </SaveContext>
  </QueryClientProvider>,
);
