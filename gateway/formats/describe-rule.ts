import type { Condition, Rule } from '../contract/policy.ts';

export function describeCondition(condition: Condition): string {
  const subject = `${condition.argument} is ${condition.is.replace('_', ' ')}`;
  if ('values' in condition) {
    return `${subject} ${condition.values.map((value) => JSON.stringify(value)).join(', ')}`;
  }
  return 'value' in condition ? `${subject} ${JSON.stringify(condition.value)}` : subject;
}

function describeEffect(rule: Rule): string {
  switch (rule.effect) {
    case 'allow':
      return 'Allow';
    case 'deny':
      return 'Deny';
    case 'tier_floor':
      return `Treat as at least tier ${rule.tier}`;
    case 'limit_objects':
      return `Beyond ${rule.objects} objects, ${rule.beyond === 'deny' ? 'deny' : 'ask a person for'}`;
    case 'limit_rate':
      return `Limit to ${rule.calls} calls in ${rule.perSeconds} s`;
  }
}

/** One sentence that leaves nothing of the rule out, so that two rules differ if their texts do. */
export function describeRule(rule: Rule): string {
  const what = rule.operations?.join(', ') ?? 'every operation';
  const where = rule.systems ? ` of ${rule.systems.join(', ')}` : '';
  const when = rule.when?.length ? ` when ${rule.when.map(describeCondition).join(' and ')}` : '';
  return `${describeEffect(rule)}: ${what}${where}, for ${rule.who}${when}.`;
}
