import { ArrowUp, FileDown, History, MessageSquareText, Square, SquarePen } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef, useState } from 'react';
import { Button, IconButton } from '../components/button.tsx';
import { Callout, ErrorCallout } from '../components/callout.tsx';
import { Exact } from '../components/exact.tsx';
import { Menu } from '../components/menu.tsx';
import { Empty } from '../components/states.tsx';
import { showFailure } from '../components/toasts.tsx';
import { useSupplied } from '../gateway/use-supplied.ts';
import { useTask } from '../gateway/use-task.ts';
import { useChosen } from '../knowledge/place.ts';
import { exportRegister } from '../sessions/export-register.ts';
import { formatInstant } from '../text/format.ts';
import { ContextDrop } from './context-drop.tsx';
import { DrawerHeader } from './drawer-header.tsx';
import { ContextMeter, CreditMeter } from './meters.tsx';
import type { Tools } from './tools-select.tsx';
import { Transcript } from './transcript.tsx';
import { TurnOptions } from './turn-options.tsx';
import { useConversation } from './use-conversation.ts';

function Invitation({ kb, onChoose }: { kb: string; onChoose: (text: string) => void }) {
  const sample = useSupplied()?.sample;
  const examples = (sample?.kb === kb ? sample.requests : []).map((text) => (
    <Button key={text} onPress={() => onChoose(text)}>
      {text}
    </Button>
  ));
  return (
    <Empty icon={MessageSquareText} title="Ask, or say what to change" action={examples}>
      The agent can read and draft. A change to what is live waits for a person to approve it.
    </Empty>
  );
}

export function Conversation({ kb, shown }: { kb: string; shown: boolean }) {
  const {
    entries,
    running,
    error,
    activity,
    past,
    session,
    context,
    setContext,
    ask,
    stop,
    switchTo,
  } = useConversation(kb);
  const [tools, setTools] = useState<Tools>({ mode: 'model' });
  const branch = useChosen((chosen) => chosen.branch);
  const [draft, setDraft] = useState('');
  const input = useRef<HTMLTextAreaElement>(null);
  const sending = useTask(async (text: string) => {
    await ask(text, tools);
    setDraft((typed) => (typed === text ? '' : typed));
  });
  useEffect(() => {
    if (shown) input.current?.focus();
  }, [shown]);

  const canSend = draft.trim() !== '' && !running && !sending.isPending;
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (canSend) sending.mutate(draft);
  }

  const leave = useTask((conversation: string | undefined) =>
    switchTo(conversation).catch(showFailure),
  );
  const earlier = past.map(({ id, title, updatedAt }) => ({
    label: `${formatInstant(updatedAt)} · ${title}`,
    onAction: () => leave.mutate(id),
  }));
  return (
    <ContextDrop items={context} onSave={setContext}>
      <DrawerHeader title={`Agent · ${kb}`}>
        {session && (
          <IconButton
            icon={FileDown}
            label="Export this session’s register"
            onPress={() => void exportRegister(session.id).catch(showFailure)}
          />
        )}
        <Menu entries={earlier}>
          <IconButton icon={History} label="Past conversations" isDisabled={past.length === 0} />
        </Menu>
        <IconButton
          icon={SquarePen}
          label="New conversation"
          isDisabled={entries.length === 0}
          onPress={() => leave.mutate(undefined)}
        />
      </DrawerHeader>
      {entries.length ? (
        <Transcript
          kb={kb}
          entries={entries}
          activity={running ? activity : undefined}
          context={context}
          onContext={setContext}
        />
      ) : (
        <Invitation kb={kb} onChoose={sending.mutate} />
      )}
      <footer className="drawer-footer stack-tight">
        {session && session.taintedBy.length > 0 && (
          <Callout title="It has read untrusted text,">
            from <Exact>{session.taintedBy.join(', ')}</Exact>. Its drafts now need approval too.
          </Callout>
        )}
        {branch !== undefined && (
          <Callout title="The agent works on main.">
            For your branch, say “on branch {branch}”.
          </Callout>
        )}
        <ErrorCallout error={sending.error ?? error} />
        <div className="composer">
          <textarea
            ref={input}
            aria-label="Message to the agent"
            placeholder={`Ask about ${kb}, or say what to change`}
            value={draft}
            onChange={({ target }) => setDraft(target.value)}
            onKeyDown={onKeyDown}
          />
          {running ? (
            <IconButton
              variant="plain"
              icon={Square}
              label="Stop this turn"
              onPress={() => void stop().catch(showFailure)}
            />
          ) : (
            <IconButton
              variant="primary"
              icon={ArrowUp}
              label="Send"
              isDisabled={!canSend}
              onPress={() => sending.mutate(draft)}
            />
          )}
        </div>
        <TurnOptions {...{ kb, tools, context }} onTools={setTools} onContext={setContext} />
        <ContextMeter entries={entries} />
        {session && <CreditMeter session={session.id} />}
      </footer>
    </ContextDrop>
  );
}
