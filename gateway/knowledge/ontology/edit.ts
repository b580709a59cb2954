import { isDeepStrictEqual } from 'node:util';
import { applyPatches, enablePatches, produceWithPatches } from 'immer';
import { SallyportError } from '../../contract/errors.ts';
import { problemIn } from './check.ts';
import { stepList } from './lineage.ts';
import { onceEach, type Ontology, type Property, stableId, type Step } from './model.ts';
import type { Scope } from './scope.ts';

enablePatches();

/** One value in an ontology that was set, added or removed. */
interface Patch {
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

function valueAt(ontology: Ontology, path: string[]): unknown {
  return path.reduce<unknown>(
    (value, key) => (value as Record<string, unknown> | undefined)?.[key],
    ontology,
  );
}

function isStep(path: string[]): boolean {
  return path.length === 6 && path[4] === 'steps';
}

const objectOf = onceEach((step: Step) => ('fix' in step ? JSON.stringify(step.fix.match) : ''));

/** Fixes to different objects do not bear on each other. All other steps of a property do. */
function rivalsOf(ontology: Ontology, { path, was, now }: Patch): string {
  const object = objectOf((now ?? was) as Step);
  const steps = valueAt(ontology, path.slice(0, -1)) as Property['steps'];
  const rivals = stepList(steps).filter(
    ([, other]) => object === '' || 'rule' in other || objectOf(other) === object,
  );
  return stableId(rivals.map(([id]) => id));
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

function hasMoved(ontology: Ontology, patch: Patch): boolean {
  const current = valueAt(ontology, patch.path);
  if (isDeepStrictEqual(current, patch.now)) return false;
  if (!isDeepStrictEqual(current, patch.was)) return true;
  return patch.rivals !== undefined && patch.rivals.was !== rivalsOf(ontology, patch);
}

export interface Conflict {
  summary: Summary;
  cause: string;
  /** The edit can still be made, over what is there. */
  canOverride: boolean;
}

function retry(ontology: Ontology, { summary, patches }: Edit) {
  if (patches.some(({ path }) => valueAt(ontology, path.slice(0, -1)) === undefined)) {
    return { conflict: { summary, cause: 'what it changes is gone', canOverride: false } };
  }
  const next = applyPatches(
    ontology,
    patches.map(({ path, now }) => ({
      op: now === undefined ? 'remove' : 'add',
      path,
      value: now,
    })),
  );
  const problem = problemIn(next);
  if (problem) return { conflict: { summary, cause: problem, canOverride: false } };
  if (!patches.some((patch) => hasMoved(ontology, patch))) return { next };
  const cause = 'the same thing has been changed on main since';
  return { next, conflict: { summary, cause, canOverride: true } };
}

export interface Replay {
  ontology: Ontology;
  /** The edits that were made, as they changed this ontology. */
  edits: Edit[];
  conflicts: Conflict[];
}

/** Makes edits again on another ontology. One that conflicts is skipped, unless it may override. */
export function replay(start: Ontology, edits: Edit[], override: boolean): Replay {
  const result: Replay = { ontology: start, edits: [], conflicts: [] };
  for (const edit of edits) {
    const before = result.ontology;
    const { next, conflict } = retry(before, edit);
    if (conflict) result.conflicts.push(conflict);
    if (!next || (conflict && !override)) continue;
    const patches = edit.patches.map((patch) => ({
      ...patch,
      was: valueAt(before, patch.path),
      rivals: patch.rivals && { was: rivalsOf(before, patch), now: rivalsOf(next, patch) },
    }));
    result.edits.push({ summary: edit.summary, patches });
    result.ontology = next;
  }
  return result;
}

export function describeConflict({ summary, cause }: Conflict): string {
  return `${summary.text}: ${cause}`;
}
