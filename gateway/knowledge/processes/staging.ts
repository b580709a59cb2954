import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import type { Step } from '../../contract/action.ts';
import { SallyportError } from '../../contract/errors.ts';
import type { Context } from '../handler.ts';
import { findWrite } from '../handlers.ts';
import { stableId } from '../ontology/model.ts';
import type { Store } from '../store/store.ts';
import { STAGED_FILE, stagingFolder } from './staging-folder.ts';

function stagedFile(store: Store, actionId: string): string {
  return path.join(stagingFolder(path.dirname(store.db.name), actionId), STAGED_FILE);
}

export function stepIdOf(actionId: string, index: number): string {
  return stableId(actionId, index);
}

function stages({ operation }: Step): boolean {
  return operation !== 'action.undo' && 'stage' in findWrite(operation);
}

/** Reads what the steps need from outside into one file, which the preview and the run both use. */
export async function stageSteps(steps: Step[], context: Context): Promise<void> {
  const { actionId } = context.call;
  const file = stagedFile(context.store, actionId);
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  const folder = mkdtempSync(path.join(path.dirname(file), 'work-'));
  // It is written once and takes its name when whole, so a write-ahead log would only double it.
  const db = new Database(path.join(folder, STAGED_FILE));
  try {
    db.pragma('synchronous = FULL');
    db.exec('BEGIN; CREATE TABLE step (number INTEGER PRIMARY KEY, staged TEXT NOT NULL)');
    for (const [index, step] of steps.entries()) {
      if (!stages(step)) continue;
      const stepContext = { ...context, stepId: stepIdOf(actionId, index) };
      const staged = await findWrite(step.operation).stage?.(step.input, stepContext, {
        db,
        folder,
      });
      db.prepare('INSERT INTO step VALUES (?, ?)').run(index, JSON.stringify(staged));
    }
    db.exec('COMMIT').close();
    renameSync(db.name, file);
  } finally {
    db.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Attaches the action's staged file, if its steps have one, for as long as `work` runs. */
export function withStaged<Result>(
  { store, call }: Context,
  steps: Step[],
  work: (staged: Map<number, unknown>) => Result,
): Result {
  if (!steps.some(stages)) return work(new Map());
  const file = stagedFile(store, call.actionId);
  if (!existsSync(file)) {
    throw new SallyportError(
      'stale',
      'The files that were read for this card are gone. Submit it again.',
    );
  }
  store.db.prepare('ATTACH ? AS staged').run(file);
  try {
    const rows = store.arrays<[number, string]>('SELECT number, staged FROM staged.step');
    return work(new Map(rows.map(([number, staged]) => [number, JSON.parse(staged)])));
  } finally {
    store.db.exec('DETACH staged');
  }
}
