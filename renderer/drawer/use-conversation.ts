import { useState } from 'react';
import type { ResultOf } from '../../gateway/contract/catalog.ts';
import type { ContextItem } from '../../gateway/contract/operations/drawer.ts';
import { call } from '../gateway/call.ts';
import { queryClient } from '../gateway/query-client.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { useWindowEvents } from '../gateway/use-window-events.ts';

import type { Tools } from './tools-select.tsx';

type Opened = Pick<ResultOf<'drawer.open'>, 'conversation'> & Partial<ResultOf<'drawer.open'>>;

/** What is happening between two entries of the transcript. */
export interface Activity {
  status: 'loading' | 'thinking';
  text: string;
}
const THINKING: Activity = { status: 'thinking', text: '' };

const readTranscript = () => queryClient.invalidateQueries({ queryKey: ['drawer.transcript'] });

/** The transcript comes from the ledger. Notices only say when to read it, and stream the reply. */
export function useConversation(kb: string) {
  const [opened, setOpened] = useState<Opened>();
  const [activity, setActivity] = useState(THINKING);
  const transcript = useOperation(
    'drawer.transcript',
    opened && { conversation: opened.conversation },
  );
  const past = useOperation('drawer.list', { kb }).data?.conversations ?? [];
  const sessionId =
    opened?.session ?? past.find(({ id }) => id === opened?.conversation)?.sessions.at(-1);
  const sessions = useOperation('session.list', sessionId === undefined ? undefined : {});
  const session = sessions.data?.sessions.find(({ id }) => id === sessionId);

  useWindowEvents((notice) => {
    if (notice.type !== 'drawer' || notice.session !== sessionId) return;
    const { event } = notice;
    if (event.type === 'turn_ended')
      void queryClient.invalidateQueries({ queryKey: ['usage.get'] });
    if (event.type === 'status') setActivity(({ text }) => ({ text, status: event.status }));
    else if (event.type === 'text')
      setActivity(({ text }) => ({ ...THINKING, text: text + event.text }));
    else if (event.type === 'message') void readTranscript();
    else void readTranscript().then(() => setActivity(THINKING));
  });

  async function liveSession(): Promise<string> {
    const live = session && !session.closedAt && Date.parse(session.expiresAt) > Date.now();
    if (live) return session.id;
    const next = await call('drawer.open', { kb, conversation: opened?.conversation });
    setOpened(next);
    return next.session;
  }

  async function setContext(items: ContextItem[]) {
    await call('drawer.set_context', { session: await liveSession(), items });
    await readTranscript();
  }

  async function ask(text: string, tools: Tools) {
    await call('drawer.ask', { session: await liveSession(), text, ...tools });
    await readTranscript();
  }

  /** Leaves this conversation for an earlier one, or for a new one. Its cards stay. */
  async function switchTo(conversation?: string) {
    if (conversation !== undefined && conversation === opened?.conversation) return;
    setOpened(conversation === undefined ? undefined : { conversation });
    setActivity(THINKING);
    if (session && !session.closedAt) await call('session.close', { session: session.id });
  }

  async function stop() {
    if (sessionId !== undefined) await call('drawer.stop', { session: sessionId });
  }

  const { entries = [], running = false } = transcript.data ?? {};
  return {
    entries,
    running,
    error: transcript.error,
    activity,
    past,
    session,
    context: entries.findLast((entry) => entry.type === 'context')?.items ?? [],
    setContext,
    ask,
    stop,
    switchTo,
  };
}
