import { freeze } from 'immer';
import { SallyportError } from '../../contract/errors.ts';
import type { WriteContext } from '../handler.ts';
import { type Edit, inverse, maySee } from '../ontology/edit.ts';
import { describeConflict, replay } from '../ontology/replay.ts';
import type { Ontology } from '../ontology/model.ts';
import { Scope } from '../ontology/scope.ts';
import type { Store } from './store.ts';

export interface Head {
  version: number;
  ontology: Ontology;
}

function loadHead(store: Store): Head {
  const [[version, text] = [0, '']] = store.arrays<[number, string]>('SELECT * FROM head');
  return { version, ontology: freeze(JSON.parse(text) as Ontology, true) };
}

/** Main, as it is now. */
export function head(store: Store): Head {
  return store.remember(loadHead);
}

/** Makes the ontology main's next version, and returns its number. */
export function addVersion(context: WriteContext, ontology: Ontology, edits: Edit[]): number {
  const { store, call } = context;
  const version = head(store).version + 1;
  store.run(
    'INSERT INTO version VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
    version,
    call.nowMs,
    call.actionId,
    call.requester,
    call.approver ?? null,
    call.reason ?? null,
    JSON.stringify(edits.map(({ summary }) => summary)),
    JSON.stringify(edits),
  );
  store.run('UPDATE head SET version = ?, ontology = ?', version, JSON.stringify(ontology));
  store.changed();
  return version;
}

export function assertSeesAll(scope: Scope, edits: Pick<Edit, 'summary'>[]): void {
  if (edits.every(({ summary }) => maySee(scope, summary))) return;
  throw new SallyportError(
    'denied',
    'This would change something that you may not read. Ask a person who may read it.',
  );
}

/** The edits that take a version back. A purge erases them. */
export function undoingEdits(store: Store, version: number): Edit[] | undefined {
  const stored = store.get<{ edits: string | null }>(
    'SELECT edits FROM version WHERE number = ?',
    version,
  )?.edits;
  return stored ? (JSON.parse(stored) as Edit[]).toReversed().map(inverse) : undefined;
}

/** Main with one version's edits taken back. Later, unrelated versions stay. */
export function withoutVersion({ store, call }: WriteContext, version: number) {
  const edits = undoingEdits(store, version);
  if (!edits) {
    throw new SallyportError('conflict', 'This cannot be undone, as its source has been purged.');
  }
  const { ontology } = head(store);
  assertSeesAll(new Scope(store, ontology, call.view), edits);
  const undone = replay(ontology, edits, false);
  if (undone.conflicts.length === 0) return undone;
  const causes = undone.conflicts.map(describeConflict).join('; ');
  throw new SallyportError('conflict', `${causes}. Undo the later changes first.`);
}
