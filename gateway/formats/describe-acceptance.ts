import {
  checksThat,
  DOCTOR_CHECKS,
  doctorCheck,
  outcomeOf,
  type Acceptance,
  type Finding,
} from '../contract/acceptance.ts';
import { gigabytes } from './describe-model.ts';

export const STATUS_WORDS = { passed: 'Passed', failed: 'FAILED', not_run: 'Not run' } as const;

export function acceptanceVerdict(report: Acceptance): string {
  if (outcomeOf(report) === 'passed') return 'The machine passed every check.';
  function sentence(opening: string, status: Finding['status']): string[] {
    const titles = checksThat(status, report).map((check) => DOCTOR_CHECKS[check].toLowerCase());
    return titles.length > 0 ? [`${opening}: ${titles.join(', ')}.`] : [];
  }
  const [failures = 'The machine passed the checks that ran.'] = sentence(
    'The machine FAILED',
    'failed',
  );
  return [failures, ...sentence('Not run', 'not_run')].join(' ');
}

export function findingRows({ findings }: Acceptance): string[][] {
  return doctorCheck.options.map((check) => {
    const { status, detail } = findings[check];
    return [STATUS_WORDS[status], DOCTOR_CHECKS[check], detail];
  });
}

export function machineFacts({ machine, ...report }: Acceptance): [string, string][] {
  const memory = gigabytes(machine.memoryBytes);
  return [
    ['Machine', `${machine.name}, ${machine.system}`],
    ['Hardware', `${machine.processor}, ${machine.cores} cores, ${memory}`],
    ['Sallyport', report.version],
    ['Locked off', Object.keys(report.locks).join(', ') || 'nothing'],
    ['Tested', `${report.at}, by ${report.by}`],
    ['Logged', `as event ${report.event} of ${report.workspace}`],
  ];
}
