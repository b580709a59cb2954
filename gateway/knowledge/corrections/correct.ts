import type { Change } from '../../contract/knowledge/changes.ts';
import { findBranch, scopeOn } from '../branches/branch.ts';
import { type BranchWrite, undoBranchWrite, writeToBranch } from '../branches/write-to-branch.ts';
import type { Write, WriteContext } from '../handler.ts';
import { makeEdit } from '../ontology/edit.ts';
import { type Ontology, stableId } from '../ontology/model.ts';
import { changeMain, describeEdits, type Edited, undoVersion } from '../ontology/outcome.ts';
import { makeAll } from '../ontology/replay.ts';
import { Scope } from '../ontology/scope.ts';
import type { Correcting, Correction, Corrections } from './correction.ts';
import { editOf, mayBuildOn, type NewFix } from './fix-batch.ts';
import { fixObject, objectCorrections } from './objects.ts';
import { structureCorrections } from './structure.ts';
import { valueCorrections } from './values.ts';

const corrections: Corrections<Exclude<Change['kind'], 'fix_object'>> = {
  ...structureCorrections,
  ...valueCorrections,
  ...objectCorrections,
};

/** Each change sees the names and values that those before it left. */
export function makeEdits(
  { store, call, stepId }: WriteContext,
  start: Ontology,
  changes: Change[],
): Edited {
  const edited: Edited = { ontology: start, edits: [] };
  const scopeNow = () => new Scope(store, edited.ontology, call.view, { includeHidden: true });
  const waiting: NewFix[] = [];

  /** A new fix refers to no other value, so the ontology still holds together. */
  function makeWaitingFixes(): void {
    if (waiting.length === 0) return;
    const { ontology, edits } = makeAll(edited.ontology, waiting.splice(0).map(editOf), true);
    edited.ontology = ontology;
    edited.edits.push(...edits);
  }

  for (const [index, each] of changes.entries()) {
    if (each.kind !== 'fix_object' || mayBuildOn(scopeNow(), each, waiting)) makeWaitingFixes();
    const at = { scope: scopeNow(), id: stableId(stepId, index), nowMs: call.nowMs };
    if (each.kind === 'fix_object') {
      waiting.push(fixObject(each, at));
      continue;
    }
    const correct = corrections[each.kind] as (change: Change, at: Correcting) => Correction;
    const { summary, change } = correct(each, at);
    const { ontology, edit } = makeEdit(edited.ontology, summary, change);
    edited.ontology = ontology;
    edited.edits.push(edit);
  }
  makeWaitingFixes();
  return edited;
}

export const correct: Write<'ontology.correct'> = {
  run({ branch, changes }, context) {
    const edited = makeEdits(context, scopeOn(context, branch).ontology, changes);
    const applied = edited.edits.map(({ summary }) => summary.text);
    if (branch !== undefined) {
      return {
        ...writeToBranch(context, findBranch(context, branch), edited),
        result: { applied, branch },
      };
    }
    const outcome = changeMain(context, edited, `${describeEdits(edited.edits)}.`);
    return { ...outcome, result: { applied, ...outcome.result } };
  },
  undo: (memo, context) =>
    typeof memo === 'number'
      ? undoVersion(memo, context)
      : undoBranchWrite(memo as BranchWrite, context),
};
