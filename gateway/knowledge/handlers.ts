import { SallyportError } from '../contract/errors.ts';
import type { JsonObject } from '../contract/json.ts';
import type { knowledgeOperations } from '../contract/operations/knowledge.ts';
import { scopeOn } from './branches/branch.ts';
import { branchHandlers } from './branches/handlers.ts';
import { listConflicts } from './corrections/conflicts.ts';
import { correct } from './corrections/correct.ts';
import { definitionHandlers } from './definitions/handlers.ts';
import { readDocument, searchDocuments } from './documents/handlers.ts';
import { extractionHandlers } from './extraction/handlers.ts';
import type { Handlers, ReadHandler, WriteHandler } from './handler.ts';
import { describeKb, getOntology, listHistory } from './ontology/reads.ts';
import { exportQuery } from './query/export.ts';
import { profileProperty } from './query/profile.ts';
import { resolveName } from './query/resolve.ts';
import { runQuery } from './query/run-query.ts';
import { importSource, listSources } from './sources/import.ts';
import { purgeSource } from './sources/purge.ts';
import { readLabels, relabelSource } from './sources/relabel.ts';
import { withdrawSource } from './sources/withdraw.ts';
import { claim } from './store/shelf.ts';
import { suggestOntology } from './suggest/suggest.ts';

/** `kb.list` spans knowledgebases, so it is answered before one is opened. */
const handlers: Handlers<Omit<typeof knowledgeOperations, 'kb.list'>> = {
  'kb.create': {
    run({ name }, { store, call }) {
      claim(store, name, call.nowMs);
      const description = `Make the knowledgebase "${name}".`;
      return { result: { kb: name }, basis: () => name, card: () => ({ description, diff: [] }) };
    },
  },
  'kb.describe': describeKb,
  'source.import': importSource,
  'source.list': listSources,
  'source.labels': readLabels,
  'source.relabel': relabelSource,
  'source.withdraw': withdrawSource,
  'source.purge': purgeSource,
  'document.search': searchDocuments,
  'document.read': readDocument,
  'ontology.get': getOntology,
  'ontology.suggest': suggestOntology,
  'ontology.query': (input, context) =>
    runQuery(scopeOn(context, input.branch), input, context.call.nowMs),
  'ontology.resolve': resolveName,
  'ontology.profile': profileProperty,
  'ontology.correct': correct,
  'ontology.history': listHistory,
  'ontology.conflicts': listConflicts,
  'ontology.export': exportQuery,
  ...branchHandlers,
  ...extractionHandlers,
  ...definitionHandlers,
};

type AnyRead = ReadHandler<JsonObject, JsonObject>;
type AnyWrite = WriteHandler<JsonObject, JsonObject, unknown>;

// The gate has parsed each input with the schema that its handler is typed by.
const byName = new Map(Object.entries(handlers)) as unknown as Map<string, AnyRead | AnyWrite>;

export function findRead(operation: string): AnyRead | undefined {
  const handler = byName.get(operation);
  return typeof handler === 'function' ? handler : undefined;
}

export function findWrite(operation: string): AnyWrite {
  const handler = byName.get(operation);
  if (typeof handler === 'object') return handler;
  throw new SallyportError('invalid_input', `${operation} is not a change to a knowledgebase.`);
}
