import { PRESETS } from '../contract/policy.ts';
import type { Profile } from '../contract/profile.ts';
import { policyDiff } from './policy-diff.ts';

type Fact = [label: string, value: string];

export function peopleFacts(people: Profile['people']): Fact[] {
  return people.map(({ name, roles, groups }) => [
    `User ${name}`,
    roles.join(', ') + (groups.length > 0 ? `; reads ${groups.join(', ')}` : ''),
  ]);
}

/** Its people, who may approve, and where else its policy differs from the `solo` preset. */
export function profileFacts({ name, policy, people }: Profile): Fact[] {
  const changes = policyDiff({ ...PRESETS.solo, selfApproval: !policy.selfApproval }, policy);
  return [
    ['Profile', name],
    ...changes.map(({ subject, after }): Fact => [subject, after ?? '']),
    ...peopleFacts(people),
  ];
}
