import { Search as SearchIcon } from 'lucide-react';
import { useDeferredValue, useState } from 'react';
import type { CitedPassage } from '../../gateway/contract/knowledge/documents.ts';
import { Button } from '../components/button.tsx';
import { Exact } from '../components/exact.tsx';
import { TextField } from '../components/fields.tsx';
import { ListAndDetail } from '../components/list-and-detail.tsx';
import { Page, Section } from '../components/screen.tsx';
import { Empty, Loaded } from '../components/states.tsx';
import { RetrieverNotes } from '../connectors/retriever-notes.tsx';
import { useOperation } from '../gateway/use-operation.ts';

const HITS = 50;
const AROUND = 2;

export function placeOf({ page, heading, text }: CitedPassage): string {
  // A section's first passage already starts with its heading.
  const section = heading && !text.startsWith(heading) && heading;
  return [page && `Page ${page}`, section].filter(Boolean).join(' · ');
}

/** The cited passage, marked, among its neighbours. */
function Reader({ kb, hit }: { kb: string; hit: CitedPassage }) {
  const [passage, setPassage] = useState(hit.passage);
  const query = useOperation('document.read', {
    kb,
    source: hit.sourceId,
    passage,
    around: AROUND,
  });
  const step = 2 * AROUND + 1;
  const markInView = (element: HTMLElement | null) => element?.scrollIntoView({ block: 'nearest' });
  return (
    <Loaded query={query}>
      {({ passages, lastPassage }) => (
        <Page>
          <Section title={<Exact>{hit.source}</Exact>}>
            {passages.map((one) => {
              const cited = one.passage === hit.passage;
              return (
                <div
                  key={one.passage}
                  className="passage"
                  aria-current={cited}
                  ref={cited ? markInView : undefined}
                >
                  <p className="muted small">
                    <Exact>{placeOf(one)}</Exact>
                  </p>
                  <Exact>{one.text}</Exact>
                </div>
              );
            })}
            {passages.length < lastPassage && (
              <div className="row">
                <Button
                  isDisabled={passage - AROUND <= 1}
                  onPress={() => setPassage(Math.max(1, passage - step))}
                >
                  Earlier
                </Button>
                <Button
                  isDisabled={passage + AROUND >= lastPassage}
                  onPress={() => setPassage(Math.min(lastPassage, passage + step))}
                >
                  Later
                </Button>
              </div>
            )}
          </Section>
        </Page>
      )}
    </Loaded>
  );
}

function Hits({ kb, hits }: { kb: string; hits: CitedPassage[] }) {
  const items = hits.map((hit) => ({ ...hit, id: `${hit.sourceId} ${hit.passage}` }));
  return (
    <ListAndDetail
      label="Passages"
      {...{ items }}
      rowHeightPx={60}
      empty={<Empty icon={SearchIcon} title="No passage matches" />}
      detail={(hit) => <Reader {...{ kb, hit }} />}
      textOf={placeOf}
    >
      {({ source, text }) => (
        <>
          <strong className="truncate">
            <Exact>{source}</Exact>
          </strong>
          <span className="muted small truncate">
            <Exact>{text.slice(0, 120)}</Exact>
          </span>
        </>
      )}
    </ListAndDetail>
  );
}

export function Search({ kb }: { kb: string }) {
  const [typed, setTyped] = useState('');
  const query = useDeferredValue(typed.trim());
  const found = useOperation('document.search', query ? { kb, query, limit: HITS } : undefined, {
    keepPrevious: true,
  });
  return (
    <>
      <div className="search-bar">
        <TextField
          label="Search the documents"
          hideLabel
          placeholder='Words, or a "phrase in quotes"'
          value={typed}
          onChange={setTyped}
        />
      </div>
      {query && <RetrieverNotes notes={found.data?.retrievers} />}
      {query ? (
        <Loaded query={found}>{({ hits }) => <Hits kb={kb} hits={hits} />}</Loaded>
      ) : (
        <Empty icon={SearchIcon} title="Search the documents">
          Each match is shown in its place in the document. To find rows, filter a table.
        </Empty>
      )}
    </>
  );
}
