import type { ResultOf } from '../../gateway/contract/catalog.ts';
import type { GrantTerms } from '../../gateway/contract/operations/approvals.ts';
import { describeCondition } from '../../gateway/formats/describe-rule.ts';
import { nameOfClass } from '../text/commit-classes.ts';
import { formatCount } from '../text/format.ts';

export type Session = ResultOf<'session.list'>['sessions'][number];

export function isLive({ closedAt, expiresAt }: Session): boolean {
  return closedAt === undefined && Date.parse(expiresAt) > Date.now();
}

export function nameOf({ kind, client, kb }: Session): string {
  return `${client ?? (kind === 'drawer' ? 'Agent' : 'Key')} on ${kb}`;
}

export function describeTerms({ commitClass, when = [], uses }: GrantTerms): string {
  const limits = [
    ...when.map((condition) => `when ${describeCondition(condition)}`),
    uses && `up to ${formatCount(uses, 'time')}`,
  ];
  return [nameOfClass(commitClass), ...limits.filter(Boolean)].join(', ');
}
