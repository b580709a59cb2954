import { memo } from 'react';
import type { TranscriptEntry } from '../../gateway/contract/operations/drawer.ts';
import { StatusBadge } from '../components/badge.tsx';
import { ErrorCallout } from '../components/callout.tsx';
import { Exact } from '../components/exact.tsx';
import { Spinner } from '../components/states.tsx';
import { CallEntry } from './call-entry.tsx';
import { Markdown } from './markdown.tsx';
import type { Activity } from './use-conversation.ts';

const Entry = memo(function Entry({ entry }: { entry: TranscriptEntry }) {
  switch (entry.type) {
    case 'message':
      return <p className="message">{entry.text}</p>;
    case 'reply':
      return <Markdown>{entry.text}</Markdown>;
    case 'call':
      return <CallEntry call={entry} />;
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

export function Transcript({
  entries,
  activity,
}: {
  entries: TranscriptEntry[];
  activity?: Activity;
}) {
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
          <Entry key={index} entry={entry} />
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
