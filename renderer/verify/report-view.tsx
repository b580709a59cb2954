import { CircleCheck, CircleX } from 'lucide-react';
import { outcomeOf } from '../../gateway/contract/acceptance.ts';
import {
  exposureFacts,
  omittedNote,
  sessionFacts,
  verdictOf,
  type Fact,
} from '../../gateway/verifier/report-words.ts';
import type { Report } from '../../gateway/verifier/report.ts';
import { Button } from '../components/button.tsx';
import { Callout } from '../components/callout.tsx';
import { Exact } from '../components/exact.tsx';
import { Facts } from '../components/facts.tsx';
import { Tabs } from '../components/tabs.tsx';
import { Findings } from '../doctor/findings.tsx';
import { RecordButton } from './record-button.tsx';
import { Timeline } from './timeline.tsx';

function Checks({ checks }: Pick<Report, 'checks'>) {
  const failedFirst = checks.toSorted((a, b) => Number(a.ok) - Number(b.ok));
  return (
    <ul className="verify-list verify-checks" aria-label="Checks">
      {failedFirst.map(({ name, title, ok, detail }) => (
        <li key={name}>
          {ok ? (
            <CircleCheck role="img" aria-label="Passed" />
          ) : (
            <CircleX role="img" className="failed" aria-label="Failed" />
          )}
          <div className="wrap">
            <strong className={ok ? undefined : 'failed'}>{title}.</strong>{' '}
            <span className="muted">
              <Exact>{detail}</Exact>
            </span>
          </div>
        </li>
      ))}
    </ul>
  );
}

function ExactFacts({ facts }: { facts: Fact[] }) {
  const exact = facts.map(([label, value]) => [label, <Exact>{value}</Exact>] as const);
  return <Facts facts={Object.fromEntries(exact)} />;
}

/** What a file says is shown only once it is verified. */
function VerifiedContents({ report }: { report: Report }) {
  const { session, exposure = session, timeline = [], users = {}, checks } = report;
  if (report.acceptance) {
    const tabs = [
      {
        id: 'findings',
        label: 'What the doctor found',
        content: <Findings acceptance={report.acceptance} />,
      },
      { id: 'checks', label: 'Checks', content: <Checks checks={checks} /> },
    ];
    return <Tabs label="Report" tabs={tabs} />;
  }
  const facts = [
    ...(session ? sessionFacts(session) : []),
    ...(exposure ? exposureFacts(exposure) : []),
  ];
  const events = (
    <div className="stack-tight">
      {!session && (
        <p className="muted">
          Agents’ reads are summed up under “What was exposed”. {omittedNote(report)}
        </p>
      )}
      {session && omittedNote(report)}
      <Timeline events={timeline} users={users} />
    </div>
  );
  return (
    <Tabs
      label="Report"
      tabs={[
        { id: 'checks', label: 'Checks', content: <Checks checks={checks} /> },
        { id: 'exposed', label: 'What was exposed', content: <ExactFacts facts={facts} /> },
        { id: 'timeline', label: 'Timeline', content: events },
      ]}
    />
  );
}

export function ReportView({ report, onAcceptFork }: { report: Report; onAcceptFork: () => void }) {
  const { verified, checks, notes = [] } = report;
  const failures = checks.filter(({ ok }) => !ok);
  const waitsOnFork = failures.length === 1 && failures[0]?.name === 'fork';
  const action = waitsOnFork ? (
    <Button onPress={onAcceptFork}>Accept the fork</Button>
  ) : (
    <RecordButton report={report} />
  );
  const machineFailed = report.acceptance && outcomeOf(report.acceptance) === 'failed';
  const failedTone = waitsOnFork ? 'waiting' : 'failed';
  return (
    <div className="stack verify-report">
      <Callout
        tone={verified && !machineFailed ? 'good' : failedTone}
        title={verified ? 'Verified.' : 'Not verified.'}
        action={action}
      >
        <Exact>{verdictOf(report)}</Exact>
      </Callout>
      {verified && notes.length > 0 && (
        <Callout title="Worth asking about.">
          <ul className="verify-list">
            {notes.map((note) => (
              <li key={note}>
                <Exact>{note}</Exact>
              </li>
            ))}
          </ul>
        </Callout>
      )}
      {verified ? <VerifiedContents report={report} /> : <Checks checks={checks} />}
    </div>
  );
}
