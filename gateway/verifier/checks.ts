const TITLES = {
  format: 'The file is well formed',
  events: 'No event was changed',
  inclusion: 'Every event is in the signed log',
  complete: 'Nothing was dropped',
  sequence: 'Events are in order',
  principals: 'Every actor is known',
  rules: 'Every call names its input, policy and catalog',
  approvals: 'Every live change was approved first',
  outcomes: 'Every outcome follows from a call',
  summary: 'The summary matches the events',
  registers: 'Every register agrees with the log',
  signature: 'The signatures are valid',
  key: 'The signing key is one that you trust',
  hmac: 'The HMAC is valid',
  witness: 'The log extends what you witnessed',
  fork: 'You have accepted every restore',
} as const;

type CheckName = keyof typeof TITLES;

export interface Check {
  name: CheckName;
  title: string;
  ok: boolean;
  detail: string;
  /** The position of the first bad event. */
  event?: number;
  /** What it passed without proving, which the verdict repeats. */
  caveat?: string;
}

export function passed(name: CheckName, detail: string): Check {
  return { name, title: TITLES[name], ok: true, detail };
}

export function failed(name: CheckName, detail: string, event?: number): Check {
  return { name, title: TITLES[name], ok: false, detail, ...(event !== undefined && { event }) };
}

/** Ends the reading of a file at its first fault. It never leaves the verifier. */
class Stop extends Error {
  readonly check: Check;

  constructor(check: Check) {
    super(check.detail);
    this.check = check;
  }
}

export function fail(name: CheckName, detail: string): never {
  throw new Stop(failed(name, detail));
}

/** `problem` completes the sentence "Event 12 …". */
export function failAt(name: CheckName, seq: number, problem: string): never {
  throw new Stop(failed(name, `Event ${seq} ${problem}`, seq));
}

export function failureIn(error: unknown): Check {
  if (error instanceof Stop) return error.check;
  throw error;
}
