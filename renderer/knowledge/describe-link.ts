import type { LinkShape } from '../../gateway/contract/knowledge/ontology.ts';

export function describeEnd({ type, properties }: LinkShape['from']): string {
  return `${type} (${properties.join(', ')})`;
}

export function describeLink({ from, to }: LinkShape): string {
  return `${describeEnd(from)} → ${describeEnd(to)}`;
}
