import type { DiffEntry } from '../../contract/action.ts';
import type { CardFile, CardTable } from '../../contract/knowledge/sources.ts';
import { counted, listed } from '../../formats/wording.ts';
import { conflictingFixes } from '../corrections/conflicts.ts';
import type { Card, WriteContext } from '../handler.ts';
import { type ObjectType, type Ontology, present, sourcesOf } from '../ontology/model.ts';
import type { Scope } from '../ontology/scope.ts';
import { countUnmatched, unmatchedWarning } from '../ontology/unmatched.ts';
import { countObjects } from '../ontology/value-sql.ts';
import { countChanges } from './count-changes.ts';
import type { ImportedFile } from './import-file.ts';
import type { ImportedTable } from './import-table.ts';
import { conversionWarnings } from './unconverted.ts';

interface TypeLines {
  type: ObjectType;
  changes?: CardTable['changes'];
  diff: DiffEntry;
  warnings: string[];
  objects: number;
}

/** What all the tables that go into one type do to it together. */
function typeLines({ store, call }: WriteContext, tables: ImportedTable[]): TypeLines {
  const [{ was, card }, { now: type }] = [present(tables[0]), present(tables.at(-1))];
  const rows = tables.reduce((sum, table) => sum + table.card.rows, 0);
  const objects = counted(countObjects(store, type), 'object');
  if (!was) {
    const after = `${objects}, ${counted(card.columns.length, 'property', 'properties')}`;
    const diff = { subject: `New type ${type.name}`, before: null, after };
    return { type, diff, warnings: [], objects: rows };
  }
  const isAppend = tables.every((table) => table.card.mode === 'append');
  const { added, changed, removed } = isAppend
    ? { added: rows, changed: 0, removed: 0 }
    : countChanges(store, was, type);
  const known = new Set(conflictingFixes(store, was).map(({ step }) => step));
  const conflicts = conflictingFixes(store, type).filter(({ step }) => !known.has(step)).length;
  const replaces = tables.some((table) => table.card.mode === 'replace');
  const changes = { added, changed, removed, conflicts };
  const had = countObjects(store, was);
  const diff = {
    subject: `Objects of ${type.name} (${card.mode})`,
    before: counted(had, 'object'),
    after: objects,
  };
  // Whether rows differ depends on masked and hidden columns too, so an agent is not told.
  if (call.view.agent) {
    const warnings = replaces ? [`Every row of ${type.name} would be replaced.`] : [];
    return { type, changes, diff, warnings, objects: rows + (replaces ? had : 0) };
  }
  diff.after += `: ${added} added, ${changed} changed, ${removed} removed`;
  const warnings = [
    removed > 0 && `${counted(removed, 'row')} of ${type.name} would be removed.`,
    conflicts > 0 &&
      `${counted(conflicts, 'fix', 'fixes')} in ${type.name} would conflict with ` +
        'the new rows, whose values would show.',
    ...conversionWarnings(store, replaces ? undefined : was, type),
  ].filter((warning) => warning !== false);
  return { type, changes, diff, warnings, objects: added + changed + removed };
}

/** `edit` says what becomes of the one table, where there is only one. */
export function describeImport(files: CardFile[], edit?: string): string {
  const ready = files.filter(({ status }) => status === 'ready');
  const names = listed(ready.map(({ name }) => name));
  const refused =
    ready.length < files.length ? ` Refuse ${counted(files.length - ready.length, 'file')}.` : '';
  if (ready.length > 1) return `Import ${counted(ready.length, 'file')}: ${names}.${refused}`;
  return `${edit ?? `Import ${names}`}.${refused}`;
}

/** New rows at either end can leave a link pointing at nothing, and totals through it short. */
function linkWarnings(start: Scope, ontology: Ontology): string[] {
  if (start.view.agent) return [];
  return Object.values(start.ontology.links).flatMap((link) => {
    const ends = [link.from, link.to];
    const isTouched = ends.some(({ type }) => ontology.types[type] !== start.ontology.types[type]);
    if (!isTouched || !ends.every((end) => start.mayJoin(end))) return [];
    return unmatchedWarning({ store: start.store, ontology }, link, () =>
      countUnmatched(start, link),
    );
  });
}

export function importCard(
  context: WriteContext,
  from: string,
  files: ImportedFile[],
  start: Scope,
  ontology: Ontology,
): Card {
  const imported = files.flatMap((file) => file.tables);
  const types = [...Map.groupBy(imported, ({ now }) => now.id).values()].map((tables) =>
    typeLines(context, tables),
  );
  // A type's counts stand beside the last table that goes into it.
  const changesAt = new Map(types.map(({ type, changes }) => [type, changes]));
  const documents = files.flatMap(({ name, passages }) =>
    passages
      ? { subject: `New document ${name}`, before: null, after: counted(passages, 'passage') }
      : [],
  );
  const reloaded = imported.flatMap(({ was }) => was ?? []);
  const detail = files.map(({ source, refusal, warnings, tables, ...facts }): CardFile => ({
    ...facts,
    from,
    ...(refusal ? { status: 'refused', reason: refusal.message } : { status: 'ready' }),
    tables: tables.map(({ card, now }) => ({ ...card, changes: changesAt.get(now) })),
  }));
  return {
    description: describeImport(detail, imported[1] ? undefined : imported[0]?.edit.summary.text),
    diff: [...types.map(({ diff }) => diff), ...documents],
    warnings: [
      ...[...files, ...types].flatMap(({ warnings }) => warnings),
      ...linkWarnings(start, ontology),
    ],
    objects: types.reduce((sum, { objects }) => sum + objects, documents.length),
    sources: [...reloaded.flatMap(sourcesOf), ...files.map(({ source }) => source)],
    files: detail.flatMap(({ sha256, readers }) => (sha256 ? { sha256, readers } : [])),
    changedIds: reloaded.map(({ id }) => id),
    detail: { files: detail },
  };
}
