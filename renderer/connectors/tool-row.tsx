import { useState } from 'react';
import type {
  AdvertisedTool,
  ReviewedTool,
  ToolDefinition,
  ToolTerms,
} from '../../gateway/contract/operations/connectors.ts';
import { effectsInWords } from '../../gateway/formats/tool-operations.ts';
import { Badge } from '../components/badge.tsx';
import { Button } from '../components/button.tsx';
import { FormDialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { Table } from '../components/table.tsx';
import { call } from '../gateway/call.ts';
import { ReviewDialog } from './review-dialog.tsx';

interface Props {
  connector: string;
  definition: ToolDefinition;
  reviewed?: ReviewedTool;
  advertised?: AdvertisedTool;
}

function Standing({ reviewed }: Pick<Props, 'reviewed'>) {
  if (!reviewed) return <Badge>Not reviewed</Badge>;
  if (reviewed.suspended) return <Badge tone="waiting">Suspended</Badge>;
  return <Badge tone="good">Tier {reviewed.terms.tier}</Badge>;
}

function Terms(terms: ToolTerms) {
  const { readers, trusted } = terms;
  return (
    <p className="muted small">
      Effects: {effectsInWords(terms)}. For <Exact>{readers.join(', ') || 'everyone'}</Exact>.
      {trusted && ' Its output is trusted.'}
    </p>
  );
}

export function ToolRow({ connector, definition, reviewed, advertised }: Props) {
  const [reviewing, setReviewing] = useState(false);
  const [withdrawing, setWithdrawing] = useState(false);
  const tool = definition.name;
  return (
    <div className="stack-tight" role="group" aria-label={tool}>
      <div className="row">
        <code>{tool}</code>
        <Standing reviewed={reviewed} />
        <span className="grow" />
        {advertised && <Button onPress={() => setReviewing(true)}>Review…</Button>}
        {reviewed && <Button onPress={() => setWithdrawing(true)}>Withdraw…</Button>}
      </div>
      <p className="muted wrap">
        <Exact>{definition.description}</Exact>
      </p>
      {reviewed && <Terms {...reviewed.terms} />}
      {reviewed?.suspended && (
        <Table
          label={`How ${tool} changed`}
          rows={reviewed.suspended}
          columns={[
            { header: 'Part', cell: ({ subject }) => subject },
            { header: 'As reviewed', cell: ({ before }) => <Exact>{before}</Exact> },
            { header: 'As found', cell: ({ after }) => <Exact>{after ?? 'Not offered'}</Exact> },
          ]}
        />
      )}
      {withdrawing && (
        <FormDialog
          title={`Withdraw ${tool}?`}
          submitLabel="Withdraw"
          onSubmit={() => call('connector.withdraw', { connector, tool })}
          onClose={() => setWithdrawing(false)}
        >
          <p>
            It leaves the catalog at once. A server’s tool comes back with a new review, but a route
            only if its service is removed and added again.
          </p>
        </FormDialog>
      )}
      {reviewing && advertised && (
        <ReviewDialog
          connector={connector}
          tool={advertised}
          earlier={reviewed?.terms}
          onClose={() => setReviewing(false)}
        />
      )}
    </div>
  );
}
