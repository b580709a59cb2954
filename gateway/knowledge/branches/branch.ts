import { randomUUID } from 'node:crypto';
import { DAY_MS, KNOWLEDGE_LIMITS } from '../../contract/limits.ts';
import type { Context } from '../handler.ts';
import type { Edit } from '../ontology/edit.ts';
import { type Conflict, replay } from '../ontology/replay.ts';
import type { Ontology } from '../ontology/model.ts';
import { Scope, type ScopeOptions, unknownName } from '../ontology/scope.ts';
import type { Store } from '../store/store.ts';
import { head } from '../store/versions.ts';
import { SallyportError } from '../../contract/errors.ts';

export const LIFETIME_MS = KNOWLEDGE_LIMITS.branchDays * DAY_MS;

export interface Branch {
  id: number;
  name: string;
  /** `undone`: it was promoted, and the promotion was taken back. */
  state: 'live' | 'promoted' | 'undone' | 'discarded';
  author: string;
  createdMs: number;
  base: number;
  changes: number;
  stamp: string;
}

const COLUMNS = 'id, name, state, author, created_ms AS createdMs, base, changes, stamp';

function unclosed(store: Store): Branch[] {
  return store.all<Branch>(`SELECT ${COLUMNS} FROM branch WHERE state = 'live' ORDER BY name`);
}

/** Expiry hides a branch and deletes nothing, as the clock may be wrong. */
export function liveBranches({ store, call }: Context): Branch[] {
  return unclosed(store).filter(({ createdMs }) => call.nowMs < createdMs + LIFETIME_MS);
}

export function findBranch(context: Context, name: string): Branch {
  const live = liveBranches(context);
  const branch = live.findLast((each) => each.name === name);
  if (branch) return branch;
  if (!unclosed(context.store).some((each) => each.name === name)) {
    throw unknownName('branch', name, live);
  }
  throw new SallyportError(
    'expired',
    `Branch "${name}" expired after ${KNOWLEDGE_LIMITS.branchDays} days. Start a new one.`,
  );
}

export function branchById(store: Store, id: number): Branch {
  const branch = store.get<Branch>(`SELECT ${COLUMNS} FROM branch WHERE id = ?`, id);
  if (branch) return branch;
  throw new SallyportError('not_found', 'That branch has expired and been deleted.');
}

export function setState(store: Store, branch: Branch, state: Branch['state']): void {
  store.run('UPDATE branch SET state = ? WHERE id = ?', state, branch.id);
}

export function editsOn(store: Store, branch: Branch): Edit[] {
  return store
    .all<{ edits: string }>(
      'SELECT edits FROM branch_write WHERE branch = ? ORDER BY number',
      branch.id,
    )
    .flatMap(({ edits }) => JSON.parse(edits) as Edit[]);
}

/** A branch's edits, made over main as it is now. Where the two conflict, the branch shows. */
interface Shadow {
  ontology: Ontology;
  conflicts: Conflict[];
}

function noShadows() {
  return new Map<number, Shadow & { stamp: string }>();
}

export function shadowOf(store: Store, branch: Branch): Shadow {
  const shadows = store.remember(noShadows);
  const known = shadows.get(branch.id);
  if (known?.stamp === branch.stamp) return known;
  const { ontology, conflicts } = replay(head(store).ontology, editsOn(store, branch), true);
  shadows.set(branch.id, { ontology, conflicts, stamp: branch.stamp });
  return { ontology, conflicts };
}

/** Records that a branch's edits have changed. Given the result, it need not be replayed. */
export function restamp(store: Store, id: number, added: number, shadow?: Shadow): void {
  const stamp = randomUUID();
  store.run('UPDATE branch SET stamp = ?, changes = changes + ? WHERE id = ?', stamp, added, id);
  if (shadow) store.remember(noShadows).set(id, { ...shadow, stamp });
}

/** Main, or a branch, as the caller sees it. Anything that takes a scope runs on either. */
export function scopeOn(context: Context, branch?: string, options?: ScopeOptions): Scope {
  const { store, call } = context;
  const { ontology } =
    branch === undefined ? head(store) : shadowOf(store, findBranch(context, branch));
  return new Scope(store, ontology, call.view, options);
}

export function deleteExpiredBranches(store: Store, nowMs: number): void {
  store.run('DELETE FROM branch WHERE created_ms <= ?', nowMs - LIFETIME_MS);
}
