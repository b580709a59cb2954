import { SallyportError } from '../../contract/errors.ts';
import type { Json } from '../../contract/json.ts';
import type { Source } from '../../contract/knowledge/sources.ts';
import { scopeOn } from '../branches/branch.ts';
import type { Outcome, Write, WriteContext } from '../handler.ts';
import { makeEdit } from '../ontology/edit.ts';
import { type Ontology, present } from '../ontology/model.ts';
import { changeMain, undoVersion } from '../ontology/outcome.ts';
import type { Scope } from '../ontology/scope.ts';
import { assertSeesAll } from '../store/versions.ts';
import { findSource, readSources, setStatus, type SourceRow } from './source.ts';

export type SourceMemo = { version: number; sources: number[]; undoTo: SourceRow['status'] };

/** Adds the sources' change of status to an outcome, which may otherwise show no change at all. */
export function withStatus<Result>(
  context: WriteContext,
  outcome: Outcome<Result>,
  sources: Source[],
  status: SourceRow['status'],
): Outcome<Result> {
  const ids = sources.map(({ id }) => id);
  setStatus(context.store, ids, status);
  const lines = sources.map((source) => ({
    subject: `Source ${source.name}`,
    before: source.status,
    after: status,
  }));
  return {
    ...outcome,
    basis: () => [outcome.basis(), ids, lines],
    card() {
      const card = outcome.card();
      return {
        ...card,
        diff: [...lines, ...card.diff],
        sources: [...ids, ...(card.sources ?? [])],
      };
    },
  };
}

/** A type goes back to its other files. With none left it goes too, and so do its links. */
export function removeLoads(draft: Ontology, source: number): void {
  for (const type of Object.values(draft.types)) {
    const own = Object.values(type.loads).filter((load) => load.source === source);
    if (own.length === Object.keys(type.loads).length) delete draft.types[type.id];
    else for (const { id } of own) delete type.loads[id];
  }
  for (const { id, from, to } of Object.values(draft.links)) {
    if (!draft.types[from.type] || !draft.types[to.type]) delete draft.links[id];
  }
}

/** The caller must be able to read all that the removal changes. */
export function removalSummary(scope: Scope, source: Source, text: string) {
  const types = Object.values(scope.ontology.types).filter(({ loads }) =>
    Object.values(loads).some((load) => load.source === source.id),
  );
  const others = types.flatMap(({ loads }) => Object.values(loads).map((load) => load.source));
  const summary = { text, sources: [...new Set([source.id, ...others])], fields: [] };
  assertSeesAll(scope, [{ summary }]);
  return summary;
}

export function undoSourceChange(memo: Json, context: WriteContext): Outcome {
  const { version, sources: ids, undoTo } = memo as SourceMemo;
  const known = new Map(readSources(scopeOn(context)).map((source) => [source.id, source]));
  const outcome = undoVersion(version, context);
  const sources = ids.map((id) => present(known.get(id)));
  return withStatus(context, outcome, sources, undoTo);
}

export const withdrawSource: Write<'source.withdraw'> = {
  run(input, context) {
    const scope = scopeOn(context);
    const source = findSource(scope, input.source);
    if (source.status === 'withdrawn' || source.status === 'purged') {
      throw new SallyportError('conflict', `${source.name} is already ${source.status}.`);
    }
    const summary = removalSummary(scope, source, `Withdraw ${source.name}`);
    const { ontology, edit } = makeEdit(scope.ontology, summary, (draft) =>
      removeLoads(draft, source.id),
    );
    const outcome = changeMain(context, { ontology, edits: [edit] }, `${summary.text}.`);
    const undoTo = source.status === 'refused' ? 'refused' : 'ready';
    const memo: SourceMemo = { version: outcome.result.version, sources: [source.id], undoTo };
    return { ...withStatus(context, outcome, [source], 'withdrawn'), memo };
  },
  undo: undoSourceChange,
};
