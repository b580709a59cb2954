import { SallyportError } from '../../contract/errors.ts';
import type { Source } from '../../contract/knowledge/sources.ts';
import { currentLoads } from '../ontology/model.ts';
import { type Scope, unknownName } from '../ontology/scope.ts';
import type { Store } from '../store/store.ts';

export interface SourceRow {
  id: number;
  name: string;
  kind: Source['kind'];
  status: Exclude<Source['status'], 'replaced'>;
  reason: string | null;
  notes: string;
  captions: string;
  sha256: string | null;
  sizeBytes: number;
  importedMs: number;
  rows: number | null;
  passages: number | null;
}

/** The sources that the caller may read, oldest first. */
export function readSources(scope: Scope): Source[] {
  const typesOf = new Map<number, Set<string>>();
  const holders = new Set<number>();
  for (const type of Object.values(scope.ontology.types)) {
    for (const { source } of currentLoads(type)) {
      holders.add(source);
      if (scope.mayRead(type))
        typesOf.set(source, (typesOf.get(source) ?? new Set<string>()).add(type.name));
    }
  }
  const rows = scope.store.all<SourceRow>(
    `SELECT id, name, kind, status, reason, notes, captions, sha256, size_bytes AS sizeBytes,
       imported_ms AS importedMs, rows, passages FROM source ORDER BY id`,
  );
  return rows
    .filter(({ id }) => scope.mayReadSource(id))
    .map(({ reason, sha256, rows, passages, importedMs, captions, notes: stored, ...row }) => {
      const isReplaced = row.kind === 'table' && row.status === 'ready' && !holders.has(row.id);
      const types = typesOf.get(row.id);
      const notes = [stored, ...(scope.view.agent ? [] : [captions])].flatMap(
        (list) => JSON.parse(list) as string[],
      );
      return {
        ...row,
        status: isReplaced ? 'replaced' : row.status,
        ...(reason !== null && { reason }),
        ...(rows !== null && { rows }),
        ...(passages !== null && { passages }),
        ...(types && { types: [...types] }),
        ...(notes.length > 0 && { notes }),
        // With a small file's hash, an agent could test guesses at its hidden columns.
        ...(sha256 !== null && !scope.view.agent && { sha256 }),
        importedAt: new Date(importedMs).toISOString(),
      };
    });
}

const BY_RELEVANCE = ['ready', 'replaced', 'withdrawn', 'refused', 'purged'];

/** By id, or by name where only one source of that name is in use. */
export function findSource(scope: Scope, reference: string | number): Source {
  const sources = readSources(scope);
  const named = sources.filter(({ id, name }) => reference === id || reference === name);
  const best = BY_RELEVANCE.find((status) => named.some((source) => source.status === status));
  const candidates = named.filter(({ status }) => status === best);
  const [source, another] = candidates;
  if (!source) throw unknownName('source', String(reference), sources);
  if (!another) return source;
  throw new SallyportError(
    'conflict',
    `Several sources are named "${reference}". Give one of their ids: ${candidates.map(({ id }) => id).join(', ')}.`,
  );
}

export function setStatus(store: Store, ids: number[], status: SourceRow['status']): void {
  for (const id of ids) store.run('UPDATE source SET status = ? WHERE id = ?', status, id);
}
