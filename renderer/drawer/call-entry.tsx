import type { TranscriptEntry } from '../../gateway/contract/operations/drawer.ts';
import { titleOf } from '../cards/describe.ts';
import { StatusBadge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { JsonDetails } from '../components/details.tsx';
import { Exact } from '../components/exact.tsx';

import { openCard } from '../gateway/propose.ts';
import { useAction } from '../gateway/use-action.ts';

import { Citations } from './citations.tsx';

type Call = Extract<TranscriptEntry, { type: 'call' }>;

function InlineCard({ call, id }: { call: Call; id: string }) {
  const action = useAction(id).data;
  const status = action?.status ?? call.status;
  const waiting = status === 'awaiting_approval';
  return (
    <div className="inline-card stack-tight" data-waiting={waiting || undefined}>
      <div className="row">
        {status && <StatusBadge status={status} />}
        <code className="muted">
          {call.operation}
          {action && ` · tier ${action.tier}`}
        </code>
      </div>
      <strong className="wrap">
        <Exact>{action ? titleOf(action) : (call.description ?? '')}</Exact>
      </strong>
      <div className="row">
        <Button isDisabled={!action} onPress={() => action && void openCard(action)}>
          {waiting ? 'Review the card' : 'Show the card'}
        </Button>
      </div>
    </div>
  );
}

export function CallEntry({ kb, call }: { kb: string; call: Call }) {
  const { operation, input, result, error, tier } = call;
  if (call.action !== undefined && call.description !== undefined)
    return <InlineCard call={call} id={call.action} />;
  return (
    <div className="call stack-tight">
      <JsonDetails
        summary={`Called ${operation}${tier ? ` · tier ${tier}` : ''}`}
        value={{ input, result }}
      />
      {error && (
        <p className="small failed wrap">
          <Exact>{error.message}</Exact>
        </p>
      )}
      {result && <Citations {...{ kb, operation, input, result }} />}
    </div>
  );
}
