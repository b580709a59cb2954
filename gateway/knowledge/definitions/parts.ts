import { SallyportError } from '../../contract/errors.ts';
import type { Query } from '../../contract/knowledge/query.ts';
import { isGrouped } from '../../formats/query-wording.ts';
import { scopeOn } from '../branches/branch.ts';
import type { Context } from '../handler.ts';
import { onceEach, type Ontology, sourcesOf } from '../ontology/model.ts';
import { Scope, unknownName, WHOLE_VIEW } from '../ontology/scope.ts';
import type { Store } from '../store/store.ts';
import type { Kind } from './kind.ts';
import { currentSaved, type Part, type Saved } from './saved.ts';
import { Speller } from './speller.ts';

/** Hiding is tidiness, so it breaks nothing that was saved. */
export function savedScope(context: Context, branch?: string): Scope {
  return scopeOn(context, branch, { includeHidden: true });
}

export function wholeScope(store: Store, ontology: Ontology): Scope {
  return new Scope(store, ontology, WHOLE_VIEW, { includeHidden: true });
}

/** A query that names no columns shows those that are not hidden. */
export function withColumns<Given extends Query>(scope: Scope, query: Given): Given {
  if (query.select?.length || isGrouped(query)) return query;
  const shown = scope.properties(scope.type(query.type)).filter(({ hidden }) => !hidden);
  return { ...query, select: shown.map(({ name }) => name) };
}

export function savedOf<Spec>(store: Store, { noun }: Kind<Spec>): Saved<Spec>[] {
  return currentSaved(store).filter((saved): saved is Saved<Spec> => saved.noun === noun);
}

export function pinPart<Spec>(
  scope: Scope,
  kind: Kind<Spec>,
  spec: Spec,
  nowMs: number,
): Part<Spec> {
  kind.check(scope, spec, nowMs);
  const speller = new Speller(scope);
  kind.respell(speller, spec);
  const types = [...speller.used.keys()];
  const sources = [...new Set(types.flatMap(sourcesOf))];
  return { spec, pins: speller.pins, types: types.map(({ id }) => id), sources };
}

const idsIn = onceEach(({ types, links }: Ontology) => {
  const owned = Object.values(types).flatMap(({ id, properties }) => [
    id,
    ...Object.keys(properties),
  ]);
  return new Set([...owned, ...Object.keys(links).flatMap((id) => [id, `<${id}`])]);
});

export function problemOf(check: () => void): string | undefined {
  try {
    check();
    return undefined;
  } catch (error) {
    if (error instanceof SallyportError) return error.message;
    throw error;
  }
}

/** A part as one ontology has it. */
export interface Opened<Spec> {
  spec: Spec;
  problem?: string;
  speller: Speller;
}

export function openPart<Spec>(scope: Scope, kind: Kind<Spec>, part: Part<Spec>): Opened<Spec> {
  const speller = new Speller(wholeScope(scope.store, scope.ontology), part.pins);
  const spec = kind.respell(speller, part.spec);
  // Another thing may have taken the name since, and that is not what was saved.
  const [lost] = Object.entries(part.pins).find(([, id]) => !idsIn(scope.ontology).has(id)) ?? [];
  const problem = lost
    ? `It uses "${lost.slice(lost.indexOf(':') + 1)}", which is gone.`
    : problemOf(() => kind.check(scope, spec, 0));
  return { spec, speller, ...(problem && { problem }) };
}

export function sourcesOfPart({ ontology }: Scope, part: Part): number[] {
  const types = part.types.flatMap((id) => ontology.types[id] ?? []);
  return [...new Set([...part.sources, ...types.flatMap(sourcesOf)])];
}

export function mayReadPart(scope: Scope, part: Part): boolean {
  return sourcesOfPart(scope, part).every((id) => scope.mayReadSource(id));
}

/** An agent sees only what it could have written, since a condition can quote a masked value. */
export function visibleParts<Spec>(scope: Scope, kind: Kind<Spec>, saved: Saved<Spec>) {
  return saved.parts
    .filter((part) => mayReadPart(scope, part))
    .map((part) => openPart(scope, kind, part))
    .filter(({ problem }) => !(problem && scope.view.agent));
}

export interface Listed<Spec> {
  saved: Saved<Spec>;
  first: Opened<Spec>;
  parts: Opened<Spec>[];
}

export function listVisible<Spec>(
  scope: Scope,
  kind: Kind<Spec>,
  { name, offset }: { name?: string; offset?: number } = {},
): Listed<Spec>[] {
  const named = savedOf(scope.store, kind).filter((saved) => (name ?? saved.name) === saved.name);
  const listed = named.flatMap((saved) => {
    const parts = visibleParts(scope, kind, saved);
    return parts[0] ? [{ saved, first: parts[0], parts }] : [];
  });
  return listed.slice(offset);
}

export function findVisible<Spec>(scope: Scope, kind: Kind<Spec>, name: string): Listed<Spec> {
  const [found] = listVisible(scope, kind, { name });
  if (found) return found;
  const others = listVisible(scope, kind).map(({ saved }) => saved);
  throw unknownName(kind.noun, name, others);
}

/** The spec, ready to run. */
export function working<Spec>({ noun, name }: Saved, { spec, problem }: Opened<Spec>): Spec {
  if (problem === undefined) return spec;
  throw new SallyportError(
    'conflict',
    `The ${noun} "${name}" cannot run. ${problem} Edit it, or undo the change that broke it.`,
  );
}

export function headingOf({ name, description }: Saved) {
  return { name, ...(description && { description }) };
}

export function factsOf(saved: Saved) {
  return {
    ...headingOf(saved),
    author: saved.author,
    savedAt: new Date(saved.savedMs).toISOString(),
  };
}
