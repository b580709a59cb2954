import type { ResultOf } from '../../gateway/contract/catalog.ts';
import { SAVED_LIMITS } from '../../gateway/contract/limits.ts';
import {
  describeQuery,
  describeSchedule,
  describeTrigger,
} from '../../gateway/formats/query-wording.ts';
import { Callout } from '../components/callout.tsx';
import { Exact } from '../components/exact.tsx';
import { Facts } from '../components/facts.tsx';
import { Page, Section } from '../components/screen.tsx';
import { Loaded } from '../components/states.tsx';
import { TaskButton } from '../components/task-button.tsx';
import { SavedHeading } from '../definitions/saved-heading.tsx';
import type { Workbench } from '../definitions/use-workbench.ts';
import { propose } from '../gateway/propose.ts';
import { useOperation } from '../gateway/use-operation.ts';
import type { Place } from '../knowledge/place.ts';
import { AnswerTable } from '../query-builder/answer-table.tsx';
import { formatCount, formatInstant } from '../text/format.ts';
import { Alerts } from './alerts.tsx';
import type { MonitorDraft } from './monitor-fields.tsx';

interface Props {
  place: Place;
  monitor: ResultOf<'monitor.list'>['monitors'][number];
  bench: Workbench<MonitorDraft>;
}

function Now({ place, monitor }: Omit<Props, 'bench'>) {
  const { name, threshold, enabled } = monitor;
  const check = useOperation('monitor.check', { ...place, name });
  const { matching = 0, wouldRaise = 0 } = check.data ?? {};
  const raised = formatCount(wouldRaise, 'alert');
  const sentences = [
    threshold && (matching > 0 ? 'The threshold is crossed.' : 'The threshold is not crossed.'),
    place.branch === undefined
      ? !enabled && `Enabling it would raise ${raised} now.`
      : `If this were main, it would raise ${raised}.`,
  ];
  return (
    <Section
      title={place.branch === undefined ? 'Now' : 'On this branch'}
      description={check.data && sentences.filter(Boolean).join(' ')}
    >
      <Loaded query={check}>
        {(answer) => <AnswerTable label="Its answer" answer={answer} />}
      </Loaded>
    </Section>
  );
}

export function MonitorDetail({ place, monitor, bench }: Props) {
  const { author, savedAt, checkedAt, problem, ...draft } = monitor;
  const { name, enabled, query, everyMinutes = SAVED_LIMITS.defaultEveryMinutes } = monitor;
  const input = { kb: place.kb, name };
  const facts = {
    State: enabled
      ? `Enabled${checkedAt ? `, last run ${formatInstant(checkedAt)}` : ''}`
      : 'Draft',
    Watches: <Exact>{describeQuery(query)}</Exact>,
    Alerts: <Exact>{describeTrigger(monitor)}</Exact>,
    Runs: describeSchedule(everyMinutes),
  };
  return (
    <Page>
      <SavedHeading
        bench={bench}
        saved={monitor}
        drafts={{ edit: draft, copy: { ...draft, enabled: false } }}
        remove={() => propose('monitor.delete', { ...input, enabled })}
        action={
          <TaskButton
            variant={enabled ? 'plain' : 'primary'}
            task={() => propose(enabled ? 'monitor.disable' : 'monitor.enable', input)}
          >
            {enabled ? 'Disable…' : 'Enable…'}
          </TaskButton>
        }
      >
        {problem && (
          <Callout tone="failed" title="It cannot run.">
            <Exact>{problem}</Exact>
          </Callout>
        )}
        <Facts facts={facts} />
      </SavedHeading>
      {!problem && <Now place={place} monitor={monitor} />}
      {place.branch === undefined && <Alerts kb={place.kb} monitor={name} />}
    </Page>
  );
}
