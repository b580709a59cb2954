import './policy-check.css';
import type { CheckReport, CheckResult } from '../../gateway/contract/operations/analysis.ts';
import {
  describeFinding,
  describeSearch,
  RESULT_NAMES,
} from '../../gateway/formats/describe-check.ts';
import { Badge } from '../components/badge.tsx';
import type { Tone } from '../components/callout.tsx';
import { Exact } from '../components/exact.tsx';
import { Trace } from './trace.tsx';

const TONES: Record<CheckResult, Tone> = {
  holds: 'good',
  holds_to_depth: 'good',
  incomplete: 'neutral',
  violated: 'failed',
};

function Remarks({ title, lines }: { title: string; lines: string[] }) {
  if (lines.length === 0) return null;
  return (
    <div>
      <strong>{title}</strong>
      <ul className="remarks" aria-label={title}>
        {lines.map((line) => (
          <li key={line}>
            <Exact>{line}</Exact>
          </li>
        ))}
      </ul>
    </div>
  );
}

/** With `brief`, an invariant that holds takes one line. */
export function Report({ report, brief }: { report: CheckReport; brief?: boolean }) {
  const brokenFirst = report.invariants.toSorted((a, b) => Number(!a.trace) - Number(!b.trace));
  return (
    <div className="stack">
      <ul className="findings" aria-label="Invariants">
        {brokenFirst.map((finding, at) => (
          <li key={at} className="finding">
            <div className="row">
              <strong className="grow">
                <Exact>{finding.invariant}</Exact>
              </strong>
              <Badge tone={TONES[finding.result]}>{RESULT_NAMES[finding.result]}</Badge>
            </div>
            {!(brief && finding.result === 'holds') && (
              <p className="muted">{describeFinding(finding)}</p>
            )}
            {finding.trace && <Trace trace={finding.trace} />}
          </li>
        ))}
      </ul>
      <Remarks title="Undeclared, or not searched" lines={report.gaps} />
      <Remarks title="Notes" lines={report.notes} />
      <p className="muted small">{describeSearch(report)}</p>
    </div>
  );
}
