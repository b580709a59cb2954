import { Fragment, memo } from 'react';
import type { ContextItem, TranscriptEntry } from '../../gateway/contract/operations/drawer.ts';
import { StatusBadge } from '../components/badge.tsx';
import { ErrorCallout } from '../components/callout.tsx';
import { Details } from '../components/details.tsx';
import { Exact } from '../components/exact.tsx';
import { MaskedValues } from '../components/masked.tsx';
import { Spinner } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { CallEntry } from './call-entry.tsx';
import { describeItem } from './context-dialog.tsx';
import { Markdown } from './markdown.tsx';
import type { Activity } from './use-conversation.ts';

const Entry = memo(function Entry({ kb, entry }: { kb: string; entry: TranscriptEntry }) {
  switch (entry.type) {
    case 'message':
      return <p className="message">{entry.text}</p>;
    case 'reply':
      return (
        <>
          <Markdown>{entry.text}</Markdown>
          <MaskedValues kb={kb} within={entry.text} />
        </>
      );
    case 'plan':
      return (
        <p className="plan mono small muted wrap">
          <Exact>{entry.text}</Exact>
        </p>
      );
    case 'prompt':
      return (
        <Details summary="Full prompt">
          <pre className="code-block" tabIndex={0}>
            <Exact>{entry.text}</Exact>
          </pre>
        </Details>
      );
    case 'context':
      return (
        <p className="muted small wrap">
          Kept in view: <Exact>{entry.items.map(describeItem).join(', ') || 'nothing more'}</Exact>
        </p>
      );
    case 'call':
      return <CallEntry kb={kb} call={entry} />;
    case 'decision':
      return (
        <p className="muted small wrap">
          The agent was told: <StatusBadge status={entry.status} />{' '}
          <Exact>{entry.error?.message ?? ''}</Exact>
        </p>
      );
    case 'turn_ended':
      if (entry.outcome === 'stopped') return <p className="muted small">This turn was stopped.</p>;
      return <ErrorCallout error={entry.error} />;
  }
});

function followsMessage(entries: TranscriptEntry[], index: number): boolean {
  return entries.findLast(({ type }, at) => at < index && type !== 'prompt')?.type === 'message';
}

interface ContextProps {
  context: ContextItem[];
  onContext: (items: ContextItem[]) => Promise<unknown>;
}

function ContextRequest({ item, context, onContext }: ContextProps & { item: ContextItem }) {
  const isAdded = context.some(
    (one) => one.kind === item.kind && describeItem(one) === describeItem(item),
  );
  return (
    <div className="inline-card row">
      <span className="grow wrap">
        The agent asks to keep <Exact>{describeItem(item)}</Exact> in view.
      </span>
      {!isAdded && <TaskButton task={() => onContext([...context, item])}>Add it</TaskButton>}
    </div>
  );
}

export function Transcript({
  kb,
  entries,
  activity,
  context,
  onContext,
}: ContextProps & { kb: string; entries: TranscriptEntry[]; activity?: Activity }) {
  return (
    <div
      className="transcript"
      role="log"
      aria-label="Conversation"
      aria-busy={Boolean(activity)}
      tabIndex={0}
    >
      <div className="stack">
        {entries.map((entry, index) => (
          <Fragment key={index}>
            <Entry kb={kb} entry={entry} />
            {entry.type === 'reply' && followsMessage(entries, index) && (
              <p className="muted small">
                It made no call for this reply: nothing was read or changed.
              </p>
            )}
            {entry.type === 'context_wanted' && (
              <ContextRequest item={entry.item} context={context} onContext={onContext} />
            )}
          </Fragment>
        ))}
        {activity?.text && <Markdown>{activity.text}</Markdown>}
        {activity && !activity.text && (
          <p className="row muted">
            <Spinner />
            {activity.status === 'loading' ? 'Loading the model' : 'Thinking'}
          </p>
        )}
      </div>
    </div>
  );
}
