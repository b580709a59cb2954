import type { TypeShape } from '../../gateway/contract/knowledge/ontology.ts';
import type { Row } from '../../gateway/contract/knowledge/query.ts';
import { Callout } from '../components/callout.tsx';
import { CloseRow, Dialog } from '../components/dialog.tsx';
import { Exact } from '../components/exact.tsx';
import { Facts } from '../components/facts.tsx';
import { Loaded } from '../components/states.tsx';
import { useOperation } from '../gateway/use-operation.ts';
import { placeOf } from '../knowledge/search.tsx';
import { markValues } from './mark-values.ts';

interface CitedProps {
  kb: string;
  source: number;
  passage: number;
  values: [name: string, value: string][];
}

function Cited({ values, ...place }: CitedProps) {
  return (
    <Loaded query={useOperation('document.read', place)}>
      {({ passages }) =>
        passages.map((cited) => {
          const absent = values.filter(([, value]) => !cited.text.includes(value));
          const where = [cited.source, `Passage ${cited.passage}`, placeOf(cited)];
          return (
            <div key={cited.passage} className="stack-tight">
              <div className="passage" aria-current>
                <p className="muted small">
                  <Exact>{where.filter(Boolean).join(' · ')}</Exact>
                </p>
                {markValues(
                  cited.text,
                  values.map(([, value]) => value),
                ).map(({ text, marked }, index) => {
                  const Piece = marked ? 'mark' : 'span';
                  return (
                    <Piece key={index}>
                      <Exact>{text}</Exact>
                    </Piece>
                  );
                })}
              </div>
              {absent.length > 0 && (
                <Callout title="Not in these words:">
                  <Exact>{absent.map(([name]) => name).join(', ')}</Exact>. A value may have been
                  corrected or calculated since, or was redacted for the model.
                </Callout>
              )}
            </div>
          );
        })
      }
    </Loaded>
  );
}

interface Props {
  kb: string;
  extracted: NonNullable<TypeShape['extracted']>;
  row: Row;
  onClose: () => void;
}

/** An extracted row, with its values marked in the passage that they were copied from. */
export function PassageDialog({ kb, extracted, row, onClose }: Props) {
  const { [extracted.document]: document, [extracted.passage]: number, ...cells } = row;
  const passage = Number(number);
  const values = Object.entries(cells)
    .filter(([, value]) => value !== null && value !== '')
    .map(([name, value]): [string, string] => [name, String(value)]);
  const facts = Object.fromEntries(
    values.map(([name, value]) => [name, <Exact key={name}>{value}</Exact>]),
  );
  return (
    <Dialog wide title="Where this row comes from" onClose={onClose}>
      <Facts facts={facts} />
      <Loaded query={useOperation('source.list', { kb })}>
        {({ sources }) => {
          const cited = sources.filter(
            ({ id, name, passages = 0 }) =>
              extracted.sources.includes(id) &&
              name === document &&
              passage >= 1 &&
              passage <= passages,
          );
          return (
            <>
              {cited.length === 0 && (
                <Callout>
                  The row’s {extracted.document} and {extracted.passage} name no passage in use.
                  They may have been corrected or hidden.
                </Callout>
              )}
              {cited.length > 1 && (
                <Callout>Several documents have this name. Each is shown.</Callout>
              )}
              {cited.map(({ id }) => (
                <Cited key={id} source={id} {...{ kb, passage, values }} />
              ))}
            </>
          );
        }}
      </Loaded>
      <CloseRow onClose={onClose} />
    </Dialog>
  );
}
