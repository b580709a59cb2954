import { useState } from 'react';
import type { InputOf } from '../../gateway/contract/catalog.ts';
import { isJsonObject, type Json, type JsonObject } from '../../gateway/contract/json.ts';
import type { CitedPassage } from '../../gateway/contract/knowledge/documents.ts';
import { Button } from '../components/button.tsx';
import { CloseRow, Dialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { Masked, MaskedValues } from '../components/masked.tsx';
import { Loaded } from '../components/states.tsx';
import { Table } from '../components/table.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import { formatCount } from '../text/format.ts';

type Query = InputOf<'ontology.query'>;

const PAGE_ROWS = 100;

function Rows({ kb, label, rows }: { kb: string; label: string; rows: JsonObject[] }) {
  const columns = Object.keys(rows[0] ?? {}).map((header) => ({
    header,
    cell: ({ [header]: value = null }: JsonObject) => (
      <Masked kb={kb}>{typeof value === 'object' ? '' : String(value)}</Masked>
    ),
  }));
  if (rows.length === 0) return <p className="muted small">No rows.</p>;
  return <Table {...{ label, columns, rows }} />;
}

/** As the person, so with no clamp, mask or redaction, and past any limit that the model set. */
function Rerun({ query, onClose }: { query: Query; onClose: () => void }) {
  const [offset, setOffset] = useState(0);
  const page = useOperation(
    'ontology.query',
    { ...query, offset, limit: PAGE_ROWS },
    { keepPrevious: true },
  );
  const total = page.data?.total ?? 0;
  return (
    <Dialog title="The query, run as you" wide onClose={onClose}>
      <Loaded query={page}>
        {({ rows }) => <Rows kb={query.kb} label="What you may see" rows={rows} />}
      </Loaded>
      <CloseRow onClose={onClose}>
        <span className="muted grow">
          {page.data && `${formatCount(total, 'row')}, as they are now`}
        </span>
        {total > PAGE_ROWS && (
          <>
            <Button isDisabled={offset === 0} onPress={() => setOffset(offset - PAGE_ROWS)}>
              Previous
            </Button>
            <Button
              isDisabled={offset + PAGE_ROWS >= total}
              onPress={() => setOffset(offset + PAGE_ROWS)}
            >
              Next
            </Button>
          </>
        )}
      </CloseRow>
    </Dialog>
  );
}

function CitedQuery({ query, rows }: { query: Query; rows: JsonObject[] }) {
  const [rerunning, setRerunning] = useState(false);
  return (
    <>
      <Rows kb={query.kb} label="What the agent saw" rows={rows} />
      <div className="row">
        <Button onPress={() => setRerunning(true)}>See every row</Button>
      </div>
      {rerunning && <Rerun query={query} onClose={() => setRerunning(false)} />}
    </>
  );
}

function Passage({ source, page, heading, text }: CitedPassage) {
  const place = [source, page && `page ${page}`, heading].filter(Boolean).join(' · ');
  return (
    <figure className="cited-passage small wrap">
      <figcaption className="muted">
        <Exact>{place}</Exact>
      </figcaption>
      <Exact>{text}</Exact>
    </figure>
  );
}

const objectsIn = (list: Json | undefined) =>
  Array.isArray(list) ? list.filter(isJsonObject) : [];

/** The rows or passages that a reply rests on. The gate has checked their shapes. */
export function Citations({
  kb,
  operation,
  input,
  result,
}: {
  kb: string;
  operation: string;
  input: JsonObject;
  result: JsonObject;
}) {
  if (operation === 'ontology.query')
    return <CitedQuery query={input as Query} rows={objectsIn(result.rows)} />;
  const passages = objectsIn(result.hits ?? result.passages) as CitedPassage[];
  return (
    <>
      {passages.map((passage, index) => (
        <Passage key={index} {...passage} />
      ))}
      <MaskedValues kb={kb} within={result} />
    </>
  );
}
