import type { Route } from '../contract/operations/connectors.ts';
import { describeCondition } from './describe-rule.ts';

export function describeRoute({ method, path, when = [] }: Route): string {
  const conditions = when.map(describeCondition).join(' and ');
  return `${method} ${path}${conditions && `, when the body's ${conditions}`}`;
}
