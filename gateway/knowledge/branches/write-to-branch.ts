import { SallyportError } from '../../contract/errors.ts';
import { KNOWLEDGE_LIMITS } from '../../contract/limits.ts';
import type { Outcome, WriteContext } from '../handler.ts';
import { checkKeys } from '../ontology/check.ts';
import type { Edit } from '../ontology/edit.ts';
import { describeEdits, type Edited, effectOfEdits } from '../ontology/outcome.ts';
import { Scope } from '../ontology/scope.ts';
import { assertSeesAll } from '../store/versions.ts';
import { type Branch, branchById, restamp, shadowOf } from './branch.ts';

export type BranchWrite = { branch: number; number: number };

export function writeToBranch(context: WriteContext, branch: Branch, edited: Edited) {
  const { store } = context;
  if (branch.changes + edited.edits.length > KNOWLEDGE_LIMITS.changesPerBranch) {
    throw new SallyportError(
      'too_large',
      `A branch holds ${KNOWLEDGE_LIMITS.changesPerBranch} changes at most. Promote it, and start another.`,
    );
  }
  const { ontology, conflicts } = shadowOf(store, branch);
  checkKeys(store, ontology, edited.ontology);
  const number = store.number(
    'SELECT max(number) + 1 FROM branch_write WHERE branch = ?',
    branch.id,
  );
  store.run(
    'INSERT INTO branch_write VALUES (?, ?, ?)',
    branch.id,
    number,
    JSON.stringify(edited.edits),
  );
  restamp(store, branch.id, edited.edits.length, { ontology: edited.ontology, conflicts });
  const description = `On branch "${branch.name}": ${describeEdits(edited.edits)}.`;
  const memo: BranchWrite = { branch: branch.id, number };
  return { ...effectOfEdits(context, ontology, edited, description), memo };
}

export function refuseIfPromoted(branch: Branch): void {
  if (branch.state !== 'promoted') return;
  throw new SallyportError(
    'conflict',
    `Branch "${branch.name}" has been promoted. Undo the promotion instead.`,
  );
}

export function undoBranchWrite(memo: BranchWrite, context: WriteContext): Outcome {
  const { store, call } = context;
  const branch = branchById(store, memo.branch);
  refuseIfPromoted(branch);
  const before = shadowOf(store, branch);
  const written = store.get<{ edits: string }>(
    'SELECT edits FROM branch_write WHERE branch = ? AND number = ?',
    branch.id,
    memo.number,
  );
  const edits = JSON.parse(written?.edits ?? '[]') as Edit[];
  assertSeesAll(new Scope(store, before.ontology, call.view), edits);
  // The row stays, so that its number is never given to another write.
  store.run(
    `UPDATE branch_write SET edits = '[]' WHERE branch = ? AND number = ?`,
    branch.id,
    memo.number,
  );
  restamp(store, branch.id, -edits.length);
  const after = shadowOf(store, branchById(store, branch.id));
  if (branch.state === 'live' && after.conflicts.length > before.conflicts.length) {
    throw new SallyportError(
      'conflict',
      'Later changes on the branch build on this. Undo them first.',
    );
  }
  const description = `On branch "${branch.name}", undo: ${describeEdits(edits)}.`;
  const edited = { ontology: after.ontology, edits };
  return { ...effectOfEdits(context, before.ontology, edited, description), result: {} };
}
