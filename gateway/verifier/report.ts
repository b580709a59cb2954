import type { Acceptance } from '../contract/acceptance.ts';
import type { JsonObject } from '../contract/json.ts';
import type { NamedEvent } from '../formats/evidence-files.ts';
import type { Exposure } from '../formats/exposure.ts';
import type { Retirement } from '../formats/keys.ts';
import type { SessionSummary } from '../formats/session-summary.ts';
import type { Check } from './checks.ts';

export interface KnownKey extends Retirement {
  fingerprint: string;
}

/** A restore that the log declares. Its event's leaf hash identifies it. */
export interface Fork {
  seq: number;
  at: string;
  leaf: string;
  replacedSize?: number;
}

export interface ShownEvent extends NamedEvent {
  manifest?: JsonObject;
  released?: unknown;
}

/** What a file says. It is reported only once the file has passed every check of its contents. */
export interface Contents {
  workspace: string;
  checkpoint: string;
  size: number;
  /** Oldest first. The last one signed the file. */
  keys: KnownKey[];
  forks: Fork[];
  /** What passed the checks, and an auditor should know of even so. */
  notes: string[];
  /** From id to latest name. */
  users: Record<string, string>;
  session?: SessionSummary & { id: string };
  exposure?: Exposure;
  timeline: ShownEvent[];
  /** How many events were too many for the timeline. */
  omitted: number;
}

export interface Report extends Partial<Contents> {
  verified: boolean;
  kind: 'register' | 'log' | 'bundle' | 'report';
  /** What the doctor's report says. It can be genuine, and say that the machine failed. */
  acceptance?: Acceptance;
  checks: Check[];
  /** Of the key that signed the file, to compare with one that came by another route. */
  fingerprint?: string;
  /** The events that no witnessed checkpoint covers yet. */
  unwitnessed?: { from: number; to: number };
}

export interface CheckedFile {
  name: string;
  report: Report;
}
