import type { Step } from '../../contract/action.ts';
import type { ActuatorCall, Reading } from '../../contract/actuator.ts';
import { SallyportError } from '../../contract/errors.ts';
import {
  documentOperations,
  provenanceOf,
  type Documents,
  type Span,
} from '../../contract/knowledge/documents.ts';
import type { View } from '../../contract/labels.ts';
import { RETRIEVER_LIMITS, SEARCH_LIMITS } from '../../contract/limits.ts';
import { SYSTEM_ACTOR } from '../../contract/names.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { redacted } from '../../kernel/release/redacted.ts';
import type { Installed, Retriever } from '../extensions/installed.ts';
import { checkReferences, interleave } from './references.ts';
import type { RetrieverPool } from './retriever-pool.ts';
import type { Supply } from './retriever-process.ts';

const SEARCH = documentOperations['document.search'];

interface Question {
  kb: string;
  query: string;
  limit: number;
  view: View;
  /** All that the caller may read. */
  documents: Span[];
  /** The one that the search is confined to. */
  source?: number;
}

interface Parts {
  kernel: Kernel;
  installed: Installed;
  pool: RetrieverPool;
  store: Documents;
}

function inTime<T>(work: Promise<T>, waitMs: number): Promise<T> {
  const late = Promise.withResolvers<never>();
  const message = 'It is still reading the documents, or is slow. Search again shortly.';
  const timer = setTimeout(
    late.reject,
    waitMs,
    new SallyportError('connector_unavailable', message),
  );
  return Promise.race([work, late.promise]).finally(() => clearTimeout(timer));
}

/** Joins the installed retrievers' rankings to that of the built-in search. */
export function createRetrieval({ kernel, installed, pool, store }: Parts) {
  function supplyFor(extension: string, { kb, view }: Question): Supply {
    return {
      record: (documents) =>
        kernel.ledger.commit(() => {
          const sources = documents.map(({ source }) => source);
          const passages = documents.reduce((sum, { last }) => sum + last, 0);
          const event = { type: 'retriever.given', sources, passages } as const;
          kernel.log.append({ event, actor: SYSTEM_ACTOR, names: { extension, kb } });
        }),
      // Redacted, or an agent could guess at a number and watch the ranking.
      async passages(spans) {
        const passages = (await store.passages(kb, view, spans)).map(
          ({ sourceId, passage, heading = '', text }) => {
            return { source: sourceId, passage, heading, text };
          },
        );
        return redacted(passages, { redactions: 0 });
      },
    };
  }

  async function rank(retriever: Retriever, question: Question) {
    const { kb, query, limit, view, documents, source } = question;
    const process = pool.processFor(retriever, kb, view, documents);
    await process.catchUp(documents, supplyFor(retriever.name, question));
    const items = await process.search({ query, limit, source });
    const allowed = documents.filter((one) => one.source === (source ?? one.source));
    const { spans, refused } = checkReferences(items.slice(0, RETRIEVER_LIMITS.items), allowed);
    return { hits: await store.passages(kb, view, spans.slice(0, limit)), refused };
  }

  /** A retriever that fails costs its own hits, and the answer says so. */
  async function attempt(retriever: Retriever, question: Question) {
    const { name } = retriever;
    try {
      const { hits, refused } = await inTime(rank(retriever, question), RETRIEVER_LIMITS.waitMs);
      return { hits, note: { name, ...(refused > 0 && { refused }) } };
    } catch (error) {
      if (!(error instanceof SallyportError)) throw error;
      // What it said while it failed to start is a stranger's text, so no agent is shown it.
      const said = !question.view.agent && typeof error.cause === 'string' ? error.cause : '';
      return { hits: [], note: { name, problem: `${error.message} ${said}`.trim() } };
    }
  }

  /** `builtIn` is what the knowledgebase answered. It has checked the input against the view. */
  return async function join(step: Step, { view }: ActuatorCall, builtIn: Reading) {
    if (step.operation !== 'document.search') return builtIn;
    const { kb, query, source: named, ...input } = SEARCH.input.parse(step.input);
    const retrievers = installed.retrievers(kb);
    if (retrievers.length === 0) return builtIn;
    const { limit = SEARCH_LIMITS.defaultHits } = input;
    const listed = await store.list(kb, view);
    const source = listed.find((one) => one.source === named || one.name === named)?.source;
    if (listed.length === 0 || (named !== undefined && source === undefined)) return builtIn;

    const question = { kb, query, limit, view, source, documents: listed };
    const answers = await Promise.all(retrievers.map((one) => attempt(one, question)));
    const rankings = [SEARCH.result.parse(builtIn.result), ...answers].map(({ hits }) => hits);
    const hits = interleave(rankings, limit);
    const result = { hits, retrievers: answers.map(({ note }) => note) };
    return { result, provenance: { hits: provenanceOf(hits) } };
  };
}
