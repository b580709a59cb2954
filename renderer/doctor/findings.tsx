import { DOCTOR_CHECKS, doctorCheck, type Acceptance } from '../../gateway/contract/acceptance.ts';
import { machineFacts, STATUS_WORDS } from '../../gateway/formats/describe-acceptance.ts';
import { Badge } from '../components/badge.tsx';
import { Exact } from '../components/exact.tsx';
import { Facts } from '../components/facts.tsx';
import { Table } from '../components/table.tsx';
import { formatInstant } from '../text/format.ts';

const TONES = { passed: 'good', failed: 'failed', not_run: undefined } as const;
export const OUTCOME_TONES = { passed: 'good', failed: 'failed', incomplete: undefined } as const;

export function Findings({ acceptance }: { acceptance: Acceptance }) {
  const facts = machineFacts(acceptance).map(
    ([name, value]) => [name, <Exact>{value}</Exact>] as const,
  );
  return (
    <div className="stack">
      <Table
        label="Findings"
        rows={doctorCheck.options.map((check) => ({ check, ...acceptance.findings[check] }))}
        columns={[
          { header: 'Check', cell: ({ check }) => DOCTOR_CHECKS[check] },
          {
            header: 'Result',
            cell: ({ status }) => <Badge tone={TONES[status]}>{STATUS_WORDS[status]}</Badge>,
          },
          {
            header: 'What was found',
            cell: ({ detail }) => (
              <div className="wrap">
                <Exact>{detail}</Exact>
              </div>
            ),
          },
        ]}
      />
      <Facts
        facts={{
          ...Object.fromEntries(facts),
          Tested: <Exact>{`${formatInstant(acceptance.at)}, by ${acceptance.by}`}</Exact>,
        }}
      />
    </div>
  );
}
