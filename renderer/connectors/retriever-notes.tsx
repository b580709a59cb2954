import type { ResultOf } from '../../gateway/contract/catalog.ts';
import { counted } from '../../gateway/formats/describe-event.ts';
import { Callout } from '../components/callout.tsx';
import { Exact } from '../components/exact.tsx';

/** Says why a search may have found less than it should. A retriever that did well needs no note. */
export function RetrieverNotes({ notes }: { notes: ResultOf<'document.search'>['retrievers'] }) {
  return notes?.map(
    ({ name, problem, refused = 0 }) =>
      (problem !== undefined || refused > 0) && (
        <div key={name} className="search-bar">
          <Callout title={`The retriever ${name}:`}>
            <Exact>
              {problem ??
                `Sallyport left out ${counted(refused, 'item')} that named no passage which you may read.`}
            </Exact>
          </Callout>
        </div>
      ),
  );
}
