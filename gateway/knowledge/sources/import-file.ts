import { SallyportError } from '../../contract/errors.ts';
import type { ImportInput, ImportMode } from '../../contract/knowledge/sources.ts';
import type { WriteContext } from '../handler.ts';
import { checkKeys } from '../ontology/check.ts';
import type { Edit } from '../ontology/edit.ts';
import { type ObjectType, type Ontology, present, sourcesOf } from '../ontology/model.ts';
import type { Scope } from '../ontology/scope.ts';
import { labelIndex } from '../store/labels.ts';
import { readerLoosenings, strictestReaders, trustWarning } from './choose-labels.ts';
import { type ImportedTable, importTable } from './import-table.ts';
import type { StagedFile } from './stage-import.ts';
import { choicesFor, findTarget, suggestTarget } from './target.ts';

/** One import, as its files go in. */
export interface Importing {
  context: WriteContext;
  input: ImportInput;
  start: Scope;
  labelRevision: number;
  ontology: Ontology;
  edits: Edit[];
  /** The ids of the types that its earlier files went into. */
  filled: Set<string>;
  /** Keys are checked after each file, to find which one breaks them, and not once at the end. */
  checksEachFile: boolean;
}

export interface ImportedFile extends Omit<StagedFile, 'tables'> {
  readers: string[];
  trusted: boolean;
  tables: ImportedTable[];
  warnings: string[];
}

function recordSource(
  { context, labelRevision }: Importing,
  file: StagedFile,
  labels: { readers: string[]; trusted: boolean },
): void {
  const { refusal, tables } = file;
  const rows =
    file.kind === 'table' && !refusal ? tables.reduce((sum, table) => sum + table.rows, 0) : null;
  context.store.run(
    `INSERT INTO source VALUES (@source, @name, @kind, @status, @reason, @notes, @captions, @sha256,
       @sizeBytes, @nowMs, @rows, @passages, @readers, @trusted, @labelRevision)`,
    {
      ...file,
      status: refusal ? 'refused' : 'ready',
      reason: refusal?.message ?? null,
      notes: JSON.stringify(file.notes),
      captions: JSON.stringify(tables.flatMap(({ caption }) => caption ?? [])),
      sha256: file.sha256 ?? null,
      nowMs: context.call.nowMs,
      rows,
      passages: file.passages ?? null,
      readers: JSON.stringify(labels.readers),
      trusted: Number(labels.trusted),
      labelRevision,
    },
  );
}

/** The sources in use that have this file's name. One with its bytes too makes it a repeat. */
function namesakes({ context, start }: Importing, file: StagedFile): number[] {
  const found = context.store
    .all<{ id: number; sha256: string }>(
      `SELECT id, sha256 FROM source WHERE name = ? AND status = 'ready'`,
      file.name,
    )
    .filter(({ id }) => start.mayReadSource(id));
  if (found.every(({ sha256 }) => sha256 !== file.sha256)) return found.map(({ id }) => id);
  throw new SallyportError('conflict', 'It has already been imported, and has not changed since.');
}

/** With no key to repeat, a second append of the same bytes would double its rows unnoticed. */
function assertNotAppended({ context }: Importing, file: StagedFile, type: ObjectType): void {
  const isIn = context.store.number(
    'SELECT 1 FROM source WHERE sha256 = ? AND id IN (SELECT value FROM json_each(?))',
    file.sha256,
    JSON.stringify(sourcesOf(type).filter((id) => id !== file.source)),
  );
  if (isIn) throw new SallyportError('conflict', `Its rows are already in ${type.name}.`);
}

function importReadFile(importing: Importing, file: StagedFile): ImportedFile {
  const { context, input, start } = importing;
  const choices = choicesFor(input, file.file);
  const targets = file.tables.map((table) => findTarget(start, choices, table));
  const likes = file.tables.map((table, index) => targets[index] ?? suggestTarget(start, table));
  const { sources } = labelIndex(context.store);
  const sameName = targets.some(Boolean) ? [] : namesakes(importing, file);

  const earlier = [...sameName, ...likes.flatMap((type) => (type ? sourcesOf(type) : []))];
  const inherited = strictestReaders(earlier.map((id) => sources.get(id)?.readers ?? []));
  const labels = {
    readers: choices.readers ?? inherited,
    trusted: file.kind === 'document' && Boolean(choices.trusted),
  };
  recordSource(importing, file, labels);
  if (file.passages) {
    context.store.run(
      `INSERT INTO passage (source, number, text, page, heading)
       SELECT * FROM staged.passages WHERE source = ? ORDER BY number`,
      file.source,
    );
  }

  let { ontology } = importing;
  const filled = new Set(importing.filled);
  const tables = file.tables.map((table, index) => {
    const like = likes[index];
    let mode: ImportMode | undefined = targets[index] && (choices.mode ?? 'replace');
    // Files that replace a type together: the first clears it, and the rest join the first.
    if (like && mode === 'replace' && filled.has(like.id)) mode = 'append';
    if (like && mode === 'append' && table.rows > 0)
      assertNotAppended(importing, file, present(ontology.types[like.id]));
    const imported = importTable({
      context,
      input,
      file,
      choices,
      start,
      ontology,
      table,
      like,
      mode,
    });
    if (importing.checksEachFile) checkKeys(context.store, ontology, imported.ontology);
    ontology = imported.ontology;
    filled.add(imported.now.id);
    return imported;
  });

  const summary = { text: `Import ${file.name}`, sources: [file.source], fields: [] };
  importing.edits.push(
    ...(tables.length > 0 ? tables.map(({ edit }) => edit) : [{ summary, patches: [] }]),
  );
  Object.assign(importing, { ontology, filled });
  const warnings = [
    ...readerLoosenings(file.name, inherited, labels.readers),
    ...(labels.trusted ? [trustWarning(file.name)] : []),
    ...tables.flatMap((table) => table.warnings),
  ];
  if (file.kind === 'document' && sameName.some((id) => sources.has(id))) {
    warnings.push(`An earlier ${file.name} stays in use. Withdraw it if this one replaces it.`);
  }
  return { ...file, ...labels, tables, warnings };
}

/** A file goes in whole or is refused with the cause, and the rest carry on. */
export function importFile(importing: Importing, staged: StagedFile): ImportedFile {
  let { refusal } = staged;
  try {
    if (!refusal) return importing.context.store.db.transaction(importReadFile)(importing, staged);
  } catch (error) {
    if (!(error instanceof SallyportError)) throw error;
    refusal = { code: error.code, message: error.message };
  }
  const file = { ...staged, refusal, notes: [], tables: [], passages: undefined };
  const labels = { readers: choicesFor(importing.input, file.file).readers ?? [], trusted: false };
  recordSource(importing, file, labels);
  return { ...file, ...labels, warnings: [`${file.file} is refused. ${refusal?.message}`] };
}
