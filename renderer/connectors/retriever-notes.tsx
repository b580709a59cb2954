import type { ResultOf } from '../../gateway/contract/catalog.ts';
import { counted } from '../../gateway/formats/wording.ts';
import { Callout } from '../components/callout.tsx';
import { Details } from '../components/details.tsx';
import { Exact } from '../components/exact.tsx';

/** After its first sentence comes whatever the program printed. */
function Problem({ text }: { text: string }) {
  const [sentence = ''] = text.split(/(?<=\.)\s/, 1);
  const printed = text.slice(sentence.length).trim();
  return (
    <>
      <Exact>{sentence}</Exact>
      {printed && (
        <Details summary="Details">
          <pre className="code-block" tabIndex={0}>
            <Exact>{printed}</Exact>
          </pre>
        </Details>
      )}
    </>
  );
}

/** Says why a search may have found less than it should. A retriever that did well needs no note. */
export function RetrieverNotes({ notes }: { notes: ResultOf<'document.search'>['retrievers'] }) {
  return notes?.map(
    ({ name, problem, refused = 0 }) =>
      (problem !== undefined || refused > 0) && (
        <div key={name} className="search-bar">
          <Callout title={`The retriever ${name}:`}>
            {problem === undefined ? (
              `Sallyport left out ${counted(refused, 'item')} that named no passage which you may read.`
            ) : (
              <Problem text={problem} />
            )}
          </Callout>
        </div>
      ),
  );
}
