import { Section } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import { Timeline } from '../verify/timeline.tsx';

const SHOWN_EVENTS = 100;

/** An outside agent's words never reach Sallyport, so its transcript is what it asked and was told. */
export function SessionTranscript({ session }: { session: string }) {
  const query = useOperation('audit.list', { session, limit: SHOWN_EVENTS });
  return (
    <Section
      title="What it did"
      description={`The last ${SHOWN_EVENTS} events, newest first. The register holds them all.`}
    >
      <Loaded query={query}>{({ events, users }) => <Timeline {...{ events, users }} />}</Loaded>
    </Section>
  );
}
