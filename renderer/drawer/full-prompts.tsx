import { Section } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { call } from '../gateway/call.ts';
import { propose } from '../gateway/propose.ts';
import { useOperation } from '../gateway/use-operation.ts';

export function FullPrompts() {
  const status = useOperation('prompts.status', {});
  return (
    <Section
      title="Debugging"
      description="A full prompt is all that the model was given for one answer. Only the owner of a conversation can read its prompts."
    >
      <Loaded query={status}>
        {({ enabled }) => (
          <div className="panel row">
            <p className="grow">Full prompts are {enabled ? 'kept in transcripts' : 'not kept'}.</p>
            {enabled ? (
              <TaskButton task={() => call('prompts.disable', {})}>
                Stop, and delete them
              </TaskButton>
            ) : (
              <TaskButton task={() => propose('prompts.enable', {})}>Keep them…</TaskButton>
            )}
          </div>
        )}
      </Loaded>
    </Section>
  );
}
