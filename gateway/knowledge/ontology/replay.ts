import { isDeepStrictEqual } from 'node:util';
import { problemIn } from './check.ts';
import { type Edit, type Patch, stepIn, stepsAt, type Summary } from './edit.ts';
import type { Ontology } from './model.ts';
import { indexRivals, type Rivals } from './rivals.ts';
import { valueAt, workingCopy } from './working-copy.ts';

export interface Conflict {
  summary: Summary;
  cause: string;
  /** The edit can still be made, over what is there. */
  canOverride: boolean;
}

export interface Replay {
  ontology: Ontology;
  /** The edits that were made, as they changed this ontology. */
  edits: Edit[];
  conflicts: Conflict[];
}

/**
 * Fixes and merges come in thousands. None of them can mend what another broke, so an ontology that
 * holds together after many of them did so after each.
 */
function isAboutObjects({ patches }: Edit): boolean {
  return patches.every((patch) => {
    if (patch.rivals) return 'fix' in stepIn(patch);
    const { path, was, now } = patch;
    return path.length === 4 && path[2] === 'removals' && 'keep' in ((now ?? was) as object);
  });
}

/** Makes the edits, and leaves it to the caller to see whether the result holds together. */
export function makeAll(start: Ontology, edits: Edit[], override: boolean) {
  const { ontology, set, done } = workingCopy(start);
  const made: Omit<Replay, 'ontology'> = { edits: [], conflicts: [] };
  const indexes = new Map<string, Rivals>();

  function rivalsAt(patch: Patch): Rivals {
    const property = patch.path.slice(0, -1).join();
    const index = indexes.get(property) ?? indexRivals({ ...stepsAt(ontology, patch) });
    indexes.set(property, index);
    return index;
  }

  const rivalsOf = (patch: Patch) => rivalsAt(patch).of(stepIn(patch));

  function hasMoved(patch: Patch): boolean {
    const current = valueAt(ontology, patch.path);
    if (isDeepStrictEqual(current, patch.now)) return false;
    if (!isDeepStrictEqual(current, patch.was)) return true;
    return patch.rivals !== undefined && patch.rivals.was !== rivalsOf(patch);
  }

  function make({ summary, patches }: Edit): Edit {
    const found = patches.map((patch) => ({
      ...patch,
      was: valueAt(ontology, patch.path),
      rivals: patch.rivals && { was: rivalsOf(patch), now: '' },
    }));
    for (const patch of patches) {
      set(patch.path, patch.now);
      if (!patch.rivals) continue;
      const change = patch.now === undefined ? 'remove' : 'add';
      rivalsAt(patch)[change](patch.path.at(-1) ?? '', stepIn(patch));
    }
    for (const [index, patch] of patches.entries()) {
      const rivals = found[index]?.rivals;
      if (rivals) rivals.now = rivalsOf(patch);
    }
    return { summary, patches: found };
  }

  for (const edit of edits) {
    const { summary, patches } = edit;
    if (patches.some(({ path }) => valueAt(ontology, path.slice(0, -1)) === undefined)) {
      made.conflicts.push({ summary, cause: 'what it changes is gone', canOverride: false });
    } else if (patches.some(hasMoved)) {
      const cause = 'the same thing has been changed on main since';
      made.conflicts.push({ summary, cause, canOverride: true });
      if (override) made.edits.push(make(edit));
    } else made.edits.push(make(edit));
  }
  return { ...made, ontology: made.edits.length > 0 ? done() : start };
}

function inStretches(edits: Edit[]): Edit[][] {
  const stretches: Edit[][] = [];
  let open: Edit[] | undefined;
  for (const edit of edits) {
    if (!isAboutObjects(edit)) {
      stretches.push([edit]);
      open = undefined;
    } else if (open) open.push(edit);
    else stretches.push((open = [edit]));
  }
  return stretches;
}

/** Makes edits again on another ontology. One that conflicts is skipped, unless it may override. */
export function replay(start: Ontology, edits: Edit[], override: boolean): Replay {
  const result: Replay = { ontology: start, edits: [], conflicts: [] };

  function take(stretch: Edit[]): void {
    const made = makeAll(result.ontology, stretch, override);
    // An edit may be offered as one that can override only if the ontology would then hold together.
    const isHeldBack = !override && made.conflicts.some(({ canOverride }) => canOverride);
    const forced = isHeldBack && problemIn(makeAll(result.ontology, stretch, true).ontology);
    const cause = problemIn(made.ontology) ?? forced;
    const [first, second] = stretch;
    if (cause && second) {
      take(stretch.slice(0, stretch.length >> 1));
      take(stretch.slice(stretch.length >> 1));
    } else if (cause && first) {
      result.conflicts.push({ summary: first.summary, cause, canOverride: false });
    } else {
      result.ontology = made.ontology;
      for (const edit of made.edits) result.edits.push(edit);
      for (const conflict of made.conflicts) result.conflicts.push(conflict);
    }
  }

  inStretches(edits).forEach(take);
  return result;
}

export function describeConflict({ summary, cause }: Conflict): string {
  return `${summary.text}: ${cause}`;
}
