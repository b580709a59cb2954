import type { Pins } from '../ontology/scope.ts';
import type { Store } from '../store/store.ts';

export type Noun = 'monitor' | 'dashboard' | 'workflow';

/** A monitor's question, a workflow's steps or one tile: what is shown or withheld as a whole. */
export interface Part<Spec = unknown> {
  /** With the names that things had when it was saved. */
  spec: Spec;
  pins: Pins;
  /** The ids of the types that it uses. */
  types: string[];
  /** What those types stood on when it was saved, since its values may quote them. */
  sources: number[];
}

export interface Saved<Spec = unknown> {
  id: string;
  revision: string;
  noun: Noun;
  name: string;
  description?: string;
  /** Enabled, or published. */
  isLive: boolean;
  author: string;
  savedMs: number;
  parts: Part<Spec>[];
}

function parsed(rows: { body: string }[]): Saved[] {
  return rows.map(({ body }) => JSON.parse(body) as Saved);
}

function loadCurrent(store: Store): Saved[] {
  const all = parsed(store.all('SELECT body FROM saved WHERE is_current'));
  return all.sort((a, b) => a.name.localeCompare(b.name));
}

export function currentSaved(store: Store): Saved[] {
  return store.remember(loadCurrent);
}

export function everyRevision(store: Store): Saved[] {
  return parsed(store.all('SELECT body FROM saved'));
}

export function findRevision(store: Store, revision: string): Saved | undefined {
  return parsed(store.all('SELECT body FROM saved WHERE revision = ?', revision))[0];
}

/** With no revision, it is deleted. */
export function makeCurrent(store: Store, id: string, saved: Saved | undefined): void {
  store.run('UPDATE saved SET is_current = 0 WHERE id = ? AND is_current', id);
  if (saved) {
    const body = JSON.stringify(saved);
    store.run('INSERT OR REPLACE INTO saved VALUES (?, ?, 1, ?)', saved.revision, id, body);
  }
  store.changed();
}

/** Cuts a revision down to these parts. With none left, it is gone for good. */
export function keepParts(store: Store, saved: Saved, parts: Part[]): void {
  const body = JSON.stringify({ ...saved, parts });
  if (parts.length === 0) store.run('DELETE FROM saved WHERE revision = ?', saved.revision);
  else store.run('UPDATE saved SET body = ? WHERE revision = ?', body, saved.revision);
  store.changed();
}
