import type { ToolTerms } from '../../gateway/contract/operations/connectors.ts';
import { Badge } from '../components/badge.tsx';

const MEANINGS = { 1: 'only reads', 2: 'writes with no approval', 3: 'waits for approval' };

export function TierBadge({ tier }: Pick<ToolTerms, 'tier'>) {
  return (
    <Badge tone="good">
      Tier {tier}: {MEANINGS[tier]}
    </Badge>
  );
}
