import { enablePatches, produceWithPatches } from 'immer';
import { SallyportError } from '../../contract/errors.ts';
import { problemIn } from './check.ts';
import { onceEach, type Ontology, type Property, type Step } from './model.ts';
import { indexRivals } from './rivals.ts';
import type { Scope } from './scope.ts';
import { valueAt } from './working-copy.ts';

enablePatches();

/** One value in an ontology that was set, added or removed. */
export interface Patch {
  path: string[];
  was?: unknown;
  now?: unknown;
  /** For a step of a property: the steps that bear on it, before and after. */
  rivals?: { was: string; now: string };
}

/** A change in words, with what a reader must be allowed to see to be told of it. */
export interface Summary {
  /** Names things, and holds no values from the data. */
  text: string;
  sources: number[];
  fields: number[];
}

/** A change by stable ids, so that it can be made again on a later version, or taken back. */
export interface Edit {
  summary: Summary;
  patches: Patch[];
}

export function maySee(scope: Scope, { sources, fields }: Summary): boolean {
  return (
    sources.every((id) => scope.mayReadSource(id)) &&
    fields.every((id) => scope.fieldAccess(id) !== 'hidden')
  );
}

function isStep(path: string[]): boolean {
  return path.length === 6 && path[4] === 'steps';
}

export function stepIn({ was, now }: Patch): Step {
  return (now ?? was) as Step;
}

/** The steps that a patch sets one of. */
export function stepsAt(ontology: Ontology, { path }: Patch): Property['steps'] {
  return valueAt(ontology, path.slice(0, -1)) as Property['steps'];
}

const rivalsAmong = onceEach(indexRivals);

function rivalsOf(ontology: Ontology, patch: Patch): string {
  return rivalsAmong(stepsAt(ontology, patch)).of(stepIn(patch));
}

export function makeEdit(
  before: Ontology,
  summary: Summary,
  change: (draft: Ontology) => void,
): { ontology: Ontology; edit: Edit } {
  const [ontology, changes] = produceWithPatches(before, (draft) => void change(draft));
  const problem = problemIn(ontology);
  if (problem) throw new SallyportError('conflict', `${summary.text} cannot be done: ${problem}.`);
  const patches = changes.map((each) => {
    const path = each.path.map(String);
    const patch: Patch = { path, was: valueAt(before, path), now: each.value };
    if (!isStep(path)) return patch;
    return { ...patch, rivals: { was: rivalsOf(before, patch), now: rivalsOf(ontology, patch) } };
  });
  return { ontology, edit: { summary, patches } };
}

export function inverse({ summary, patches }: Edit): Edit {
  return {
    summary: { ...summary, text: `Undo: ${summary.text}` },
    patches: patches.toReversed().map(({ path, was, now, rivals }) => ({
      path,
      was: now,
      now: was,
      rivals: rivals && { was: rivals.now, now: rivals.was },
    })),
  };
}
