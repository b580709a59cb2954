import { SallyportError } from '../../contract/errors.ts';
import type { Backfill, Extracted } from '../../contract/knowledge/extraction.ts';
import type { Source } from '../../contract/knowledge/sources.ts';
import { KNOWLEDGE_LIMITS } from '../../contract/limits.ts';
import { counted, listed } from '../../formats/wording.ts';
import { findBranch, liveBranches, scopeOn } from '../branches/branch.ts';
import { branchHandlers } from '../branches/handlers.ts';
import { type BranchWrite, undoBranchWrite, writeToBranch } from '../branches/write-to-branch.ts';
import type { Outcome, Read, Write } from '../handler.ts';
import type { Scope } from '../ontology/scope.ts';
import { findSource, readSources } from '../sources/source.ts';
import type { Store } from '../store/store.ts';
import { earlierType, extractedType } from './extracted-type.ts';

const isEnabled = (store: Store) => store.number('SELECT extraction FROM kb') === 1;

function switchTo(store: Store, on: boolean): Outcome<Record<string, never>> {
  const [before, after] = [isEnabled(store), on].map((state) => (state ? 'on' : 'off')) as [
    string,
    string,
  ];
  store.run('UPDATE kb SET extraction = ?', Number(on));
  const description = `Switch extraction from documents ${after}.`;
  return {
    result: {},
    memo: before,
    basis: () => [before, after],
    card: () => ({ description, diff: [{ subject: 'Extraction', before, after }] }),
  };
}

function documentsFor(scope: Scope, { sources }: Backfill): Source[] {
  const isUsable = ({ kind, status }: Source) => kind === 'document' && status === 'ready';
  const named = sources?.map((reference) => findSource(scope, reference));
  const stray = named?.find((source) => !isUsable(source));
  if (stray)
    throw new SallyportError('invalid_input', `${stray.name} is not a document that is in use.`);
  const documents = readSources(scope).filter(
    (source) => isUsable(source) && (named?.some(({ id }) => id === source.id) ?? true),
  );
  if (documents.length === 0)
    throw new SallyportError(
      'not_found',
      'There are no documents to extract from. Import some first.',
    );
  if (documents.length <= KNOWLEDGE_LIMITS.loadsPerType) return documents;
  throw new SallyportError(
    'too_large',
    `One type is filled from at most ${KNOWLEDGE_LIMITS.loadsPerType} documents. Choose some of them ("sources").`,
  );
}

const start: Write<'extraction.start'> = {
  /** `found` is absent in a preview. The card binds what is asked and of which documents. */
  run({ found = [], ...input }: Backfill & { found?: Extracted[] }, context) {
    const { kb, type, branch } = input;
    if (!isEnabled(context.store)) {
      throw new SallyportError(
        'conflict',
        'Extraction is off for this knowledgebase. Switch it on with extraction.enable.',
      );
    }
    if (!liveBranches(context).some(({ name }) => name === branch)) {
      branchHandlers['branch.create'].run({ kb, name: branch }, context, undefined);
    }
    const scope = scopeOn(context, branch);
    const documents = documentsFor(scope, input);
    const was = earlierType(scope, type);
    const { ontology, edit } = extractedType(context, scope, input, documents, found);
    const { memo } = writeToBranch(context, findBranch(context, branch), {
      ontology,
      edits: [edit],
    });

    const sizes = documents.map(({ id, passages = 0 }) => ({ source: id, passages }));
    const passages = counted(
      sizes.reduce((sum, size) => sum + size.passages, 0),
      'passage',
    );
    const card = {
      description: `Have the local model read ${passages} of ${listed(documents.map(({ name }) => name))}, and fill ${type} on branch "${branch}".`,
      diff: input.properties.map(({ name, description }) => ({
        subject: `${type}.${name}`,
        before: null,
        after: description ?? 'copied from each passage',
      })),
      warnings: was ? [`On the branch, this replaces all rows of ${was.name}.`] : [],
      sources: sizes.map(({ source }) => source),
      detail: { documents: sizes },
    };
    return {
      result: { branch, type, rows: found.length },
      memo,
      basis: () => [input, sizes, was?.id ?? null],
      card: () => card,
    };
  },
  undo: (memo, context) => undoBranchWrite(memo as BranchWrite, context),
};

const status: Read<'extraction.status'> = (_input, { store }) => ({
  result: { enabled: isEnabled(store) },
});

const enable: Write<'extraction.enable'> = {
  run: (_input, { store }) => switchTo(store, true),
  undo: (before, { store }) => switchTo(store, before === 'on'),
};

export const extractionHandlers = {
  'extraction.status': status,
  'extraction.enable': enable,
  'extraction.start': start,
};
