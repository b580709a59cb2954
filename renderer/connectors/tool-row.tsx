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
import { ConfirmButton } from '../components/confirm-button.tsx';
import { Exact } from '../components/exact.tsx';
import { Table } from '../components/table.tsx';
import { call } from '../gateway/call.ts';
import { ReviewDialog } from './review-dialog.tsx';
import { TierBadge } from './tier-badge.tsx';

interface Props {
  connector: string;
  definition: ToolDefinition;
  reviewed?: ReviewedTool;
  advertised?: AdvertisedTool;
}

function Standing({ reviewed }: Pick<Props, 'reviewed'>) {
  if (!reviewed) return <Badge>Not reviewed</Badge>;
  if (reviewed.suspended) return <Badge tone="waiting">Suspended</Badge>;
  return <TierBadge tier={reviewed.terms.tier} />;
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
  const tool = definition.name;
  return (
    <div className="stack-tight divided" role="group" aria-label={tool}>
      <div className="row">
        <h3>{tool}</h3>
        <Standing reviewed={reviewed} />
        <span className="grow" />
        {advertised && <Button onPress={() => setReviewing(true)}>Review…</Button>}
        {reviewed && (
          <ConfirmButton
            verb="Withdraw"
            name={tool}
            task={() => call('connector.withdraw', { connector, tool })}
          >
            It leaves the catalog at once. A server’s tool comes back with a new review, but a route
            only if its service is removed and added again.
          </ConfirmButton>
        )}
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
