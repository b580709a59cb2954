import { isJsonObject, type JsonObject } from '../../gateway/contract/json.ts';
import type { TranscriptEntry } from '../../gateway/contract/operations/drawer.ts';
import { titleOf } from '../cards/describe.ts';
import { StatusBadge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { JsonDetails } from '../components/details.tsx';
import { Exact } from '../components/exact.tsx';
import { Table } from '../components/table.tsx';
import { openCard } from '../gateway/propose.ts';
import { useAction } from '../gateway/use-action.ts';

type Call = Extract<TranscriptEntry, { type: 'call' }>;

function Rows({ result }: { result: JsonObject | undefined }) {
  const rows = Array.isArray(result?.rows) ? result.rows.filter(isJsonObject) : [];
  const columns = Object.keys(rows[0] ?? {}).map((header) => ({
    header,
    cell: ({ [header]: value = null }: JsonObject) => (
      <Exact>{typeof value === 'object' ? '' : String(value)}</Exact>
    ),
  }));
  return rows.length > 0 && <Table label="What the agent saw" columns={columns} rows={rows} />;
}

function InlineCard({ call, id }: { call: Call; id: string }) {
  const action = useAction(id).data;
  const status = action?.status ?? call.status;
  const waiting = status === 'awaiting_approval';
  return (
    <div className="inline-card stack-tight" data-waiting={waiting || undefined}>
      <div className="row">
        <StatusBadge status={status} />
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

export function CallEntry({ call }: { call: Call }) {
  const { operation, input, result, error } = call;
  if (call.action !== undefined && call.description !== undefined)
    return <InlineCard call={call} id={call.action} />;
  return (
    <div className="call">
      <JsonDetails summary={`Called ${operation}`} value={{ input, result }} />
      {error && (
        <p className="small failed wrap">
          <Exact>{error.message}</Exact>
        </p>
      )}
      <Rows result={result} />
    </div>
  );
}
