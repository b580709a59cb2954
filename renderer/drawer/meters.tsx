import type { TranscriptEntry } from '../../gateway/contract/operations/drawer.ts';
import { useOperation } from '../gateway/use-operation.ts';
import { formatNumber } from '../text/format.ts';

function Meter({ used, most, unit }: { used: number; most: number; unit: string }) {
  return (
    <label className="drawer-meter muted small">
      {formatNumber(used)} of {formatNumber(most)} {unit}
      <meter className="meter" value={used} max={most} />
    </label>
  );
}

export function CreditMeter({ session }: { session: string }) {
  const usage = useOperation('usage.get', { session }).data;
  if (!usage) return null;
  const { usedInSession = 0, sessionCredits } = usage;
  return <Meter used={usedInSession} most={sessionCredits} unit="credits in this session" />;
}

/** How full the model's window was after the last turn that it finished. */
export function ContextMeter({ entries }: { entries: TranscriptEntry[] }) {
  const fill = entries.flatMap((entry) => (entry.type === 'turn_ended' && entry.fill) || []).at(-1);
  if (!fill) return null;
  return <Meter used={fill.usedTokens} most={fill.contextTokens} unit="tokens of context" />;
}
