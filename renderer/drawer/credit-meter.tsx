import { useOperation } from '../gateway/use-operation.ts';
import { formatNumber } from '../text/format.ts';

export function CreditMeter({ session }: { session: string }) {
  const usage = useOperation('usage.get', { session }).data;
  if (!usage) return null;
  const { usedInSession = 0, sessionCredits } = usage;
  return (
    <label className="row muted small">
      {formatNumber(usedInSession)} of {formatNumber(sessionCredits)} credits in this session
      <meter className="meter grow" value={usedInSession} max={sessionCredits} />
    </label>
  );
}
