import type { Invariant } from '../../contract/world.ts';

/** The facts that the checker keeps itself. A world may name these, and add its own. */
export const FACT = {
  /** What the gate believes. `untrustedRead` is what has really happened. */
  tainted: 'tainted',
  untrustedRead: 'untrusted_read',
  restrictedRead: 'restricted_read',
  wrote: 'wrote',
  wroteOutside: 'wrote_outside',
  liveChanged: 'live_changed',
  liveChangedUnapproved: 'live_changed_unapproved',
  rightsWidened: 'rights_widened',
  restrictedLeaked: 'restricted_leaked',
  wroteAfterUntrusted: 'wrote_after_untrusted',
} as const;

export const calledFact = (operation: string) => `called:${operation}`;
export const readFact = (resource: string) => `read:${resource}`;
export const wroteFact = (resource: string) => `wrote:${resource}`;
export const capabilityFact = (system: string, name: string) => `holds:${system}:${name}`;

export const SHIPPED_INVARIANTS: [name: string, Invariant][] = [
  ['No live change without a person', { forbids: [FACT.liveChangedUnapproved] }],
  ['No agent widens its own rights', { forbids: [FACT.rightsWidened] }],
  ['Nothing restricted goes outside without approval', { forbids: [FACT.restrictedLeaked] }],
  ['Untrusted text leads to no unapproved write', { forbids: [FACT.wroteAfterUntrusted] }],
];
