import type { DiffEntry } from '../../contract/action.ts';
import type { CardFile, CardTable } from '../../contract/knowledge/sources.ts';
import type { Card, WriteContext } from '../handler.ts';
import { sourcesOf } from '../ontology/model.ts';
import { countObjects } from '../ontology/value-sql.ts';
import { counted, listed } from '../wording.ts';
import { countChanges } from './count-changes.ts';
import type { ImportedFile } from './import-file.ts';
import type { ImportedTable } from './import-table.ts';

interface TableLines {
  table: CardTable;
  diff: DiffEntry;
  warnings: string[];
  objects: number;
}

function tableLines({ store, call }: WriteContext, { card, was, now }: ImportedTable): TableLines {
  const objects = counted(countObjects(store, now), 'object');
  if (!was) {
    const after = `${objects}, ${counted(card.columns.length, 'property', 'properties')}`;
    return {
      table: card,
      diff: { subject: `New type ${card.type}`, before: null, after },
      warnings: [],
      objects: card.rows,
    };
  }
  const changes = countChanges(store, was, now);
  const { added, changed, removed, conflicts } = changes;
  // Whether rows differ depends on masked and hidden columns too, so an agent is not told.
  const counts = call.view.agent ? '' : `: ${added} added, ${changed} changed, ${removed} removed`;
  const warnings = [
    removed > 0 && `${counted(removed, 'row')} of ${was.name} would be removed.`,
    conflicts > 0 &&
      `${counted(conflicts, 'fix', 'fixes')} in ${was.name} would conflict with the new rows, whose values would show.`,
  ].filter((warning) => warning !== false);
  const forAgent = card.mode === 'replace' ? [`Every row of ${was.name} would be replaced.`] : [];
  const before = counted(countObjects(store, was), 'object');
  return {
    table: { ...card, changes },
    diff: { subject: `Objects of ${was.name} (${card.mode})`, before, after: objects + counts },
    warnings: call.view.agent ? forAgent : warnings,
    objects: call.view.agent
      ? card.rows + (card.mode === 'replace' ? countObjects(store, was) : 0)
      : added + changed + removed,
  };
}

function describeImport(files: ImportedFile[]): string {
  const ready = files.filter(({ refusal }) => !refusal);
  const [only] = ready.flatMap(({ tables }) => tables);
  const names = listed(ready.map(({ name }) => name));
  const refused =
    ready.length < files.length ? ` Refuse ${counted(files.length - ready.length, 'file')}.` : '';
  if (ready.length > 1) return `Import ${counted(ready.length, 'file')}: ${names}.${refused}`;
  return `${only && ready[0]?.tables.length === 1 ? only.edit.summary.text : `Import ${names}`}.${refused}`;
}

export function importCard(context: WriteContext, files: ImportedFile[]): Card {
  const lines = files.map((file) => ({
    file,
    tables: file.tables.map((table) => tableLines(context, table)),
  }));
  const tables = lines.flatMap((each) => each.tables);
  const documents = files.flatMap(({ name, passages }) =>
    passages
      ? { subject: `New document ${name}`, before: null, after: counted(passages, 'passage') }
      : [],
  );
  const reloaded = files.flatMap((file) => file.tables).flatMap(({ was }) => was ?? []);
  const detail = lines.map(({ file, tables }): CardFile => {
    const { source, refusal, warnings, ...facts } = file;
    const status = refusal
      ? ({ status: 'refused', reason: refusal.message } as const)
      : ({ status: 'ready' } as const);
    return { ...facts, ...status, tables: tables.map(({ table }) => table) };
  });
  return {
    description: describeImport(files),
    diff: [...tables.map(({ diff }) => diff), ...documents],
    warnings: [...files, ...tables].flatMap(({ warnings }) => warnings),
    objects: tables.reduce((sum, { objects }) => sum + objects, documents.length),
    sources: [...reloaded.flatMap(sourcesOf), ...files.map(({ source }) => source)],
    changedIds: reloaded.map(({ id }) => id),
    detail: { files: detail },
  };
}
