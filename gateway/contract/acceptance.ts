import { z } from 'zod';
import { locks } from './locks.ts';
import { count, id, instant } from './names.ts';

export const DOCTOR_CHECKS = {
  install: 'Install integrity',
  sandbox: 'Sandbox',
  network: 'Network guard',
  log: 'Log integrity',
  crash: 'Crash and recovery',
  gate: 'Gate latency',
  speed: 'Model speed',
  evaluation: 'Short evaluation',
} as const;
export type DoctorCheck = keyof typeof DOCTOR_CHECKS;
export const doctorCheck = z.enum(Object.keys(DOCTOR_CHECKS) as DoctorCheck[]);

const finding = z.strictObject({
  status: z.enum(['passed', 'failed', 'not_run']),
  detail: z.string(),
  /** What was measured, for a script. */
  figures: z.record(z.string(), z.number()).optional(),
});
export type Finding = z.infer<typeof finding>;

/** What a site accepts. Each finding states the one that it was held to. */
export const thresholds = z.strictObject({
  gateMs: z.number().positive().default(100).describe('The most for 95% of audited reads'),
  requestSeconds: z
    .number()
    .positive()
    .default(60)
    .describe("The most for the model's median request"),
  tasksMet: z.int().min(1).max(5).default(3).describe('The fewest of the five tasks'),
});
export type Thresholds = z.infer<typeof thresholds>;

export const acceptance = z.strictObject({
  format: z.literal('sallyport.acceptance.v1'),
  workspace: id,
  /** The position of the event that records this report. */
  event: count,
  at: instant,
  by: z.string(),
  version: z.string(),
  machine: z.strictObject({
    name: z.string(),
    system: z.string(),
    processor: z.string(),
    cores: count,
    memoryBytes: count,
  }),
  locks,
  findings: z.record(doctorCheck, finding),
});
export type Acceptance = z.infer<typeof acceptance>;

export const acceptanceFile = z.strictObject({
  acceptance,
  signer: z.base64(),
  signature: z.base64(),
});
export type AcceptanceFile = z.infer<typeof acceptanceFile>;

export const acceptanceOutcome = z.enum(['passed', 'incomplete', 'failed']);

export function checksThat(status: Finding['status'], { findings }: Acceptance): DoctorCheck[] {
  return doctorCheck.options.filter((check) => findings[check].status === status);
}

export function outcomeOf(report: Acceptance): z.infer<typeof acceptanceOutcome> {
  if (checksThat('failed', report).length > 0) return 'failed';
  return checksThat('not_run', report).length > 0 ? 'incomplete' : 'passed';
}

export function judged(holds: boolean, detail: string, figures?: Finding['figures']): Finding {
  return { status: holds ? 'passed' : 'failed', detail, ...(figures && { figures }) };
}

export function notRun(detail: string): Finding {
  return { status: 'not_run', detail };
}
