import { rm } from 'node:fs/promises';
import path from 'node:path';
import { SallyportError } from '../../contract/errors.ts';
import { type ReadingChoices, readingChoices } from '../../contract/knowledge/reading.ts';
import type { ImportInput } from '../../contract/knowledge/sources.ts';
import { scopeOn } from '../branches/branch.ts';
import type { Context, Staging } from '../handler.ts';
import { currentLoads, type ObjectType, stableId } from '../ontology/model.ts';
import type { Passage, StagedFile as Bytes, Table } from '../reading/content.ts';
import { readFile } from '../reading/read-file.ts';
import { copyFile } from './copy-file.ts';
import { type FoundFile, listFiles } from './list-files.ts';
import { type StagedTable, stageTable } from './stage-table.ts';
import { choicesFor, type FileChoices, findTarget, matchColumns } from './target.ts';

const PROGRESS_STEPS = 100;

/** One file as it was read. Its rows and passages are in the staging file. */
export interface StagedFile {
  source: number;
  file: string;
  name: string;
  kind: 'table' | 'document';
  sizeBytes: number;
  sha256?: string;
  refusal?: { code: SallyportError['code']; message: string };
  notes: string[];
  tables: StagedTable[];
  passages?: number;
}

interface Stager extends Context, Staging {
  stepId: string;
}

function readingPart(choices: FileChoices): ReadingChoices {
  return readingChoices.strip().parse(choices);
}

/**
 * What an earlier file settled holds for the next: a text column stays as typed though this week
 * it has only digits, and dates and numbers that could be read two ways are read as before.
 */
function choicesLearnt(target: ObjectType, table: StagedTable): ReadingChoices | undefined {
  const asText = matchColumns(target, table.columns).flatMap((property, index) => {
    const column = table.columns[index];
    const isText = property && 'imported' in property.origin && property.origin.imported === 'text';
    const hadValues = currentLoads(target).some(({ columns }) => columns[property?.id ?? '']?.type);
    return column && isText && hadValues && column.type !== 'text'
      ? [[column.name, 'text'] as const]
      : [];
  });
  const earlier = currentLoads(target).at(-1)?.choices ?? {};
  const answered = table.conventions.open.filter((choice) => earlier[choice]);
  if (asText.length === 0 && answered.length === 0) return undefined;
  const answers = Object.fromEntries(answered.map((choice) => [choice, earlier[choice]]));
  return { ...answers, types: Object.fromEntries(asText) };
}

async function stageTables(
  stager: Stager,
  { bytes, source }: { bytes: Bytes; source: number },
  tables: Table[],
  choices: FileChoices,
  onProgress: (fractionDone: number) => void,
): Promise<StagedTable[]> {
  const { db, store, stepId } = stager;
  const staged: StagedTable[] = [];
  for (const [index, table] of tables.entries()) {
    const id = stableId(stepId, source, index);
    const report = (fraction: number) => onProgress((index + fraction) / tables.length);
    let read = await stageTable(db, id, table, report);
    const learnt = store.transact('read', () => {
      const scope = scopeOn(stager, undefined, { includeHidden: true });
      // An earlier step of a plan may yet make the type, so its absence is for the run to judge.
      if (choices.into !== undefined && !scope.types().some(({ name }) => name === choices.into))
        return;
      const target = findTarget(scope, choices, read);
      return target && choicesLearnt(target, read);
    });
    if (learnt) {
      const given = readingPart(choices);
      const again = await readFile(bytes, {
        ...learnt,
        ...given,
        types: { ...learnt.types, ...given.types },
      });
      const same = again.kind === 'tables' ? again.tables[index] : undefined;
      if (same) read = await stageTable(db, id, same, report);
      for (const choice of ['dateOrder', 'decimalMark'] as const) {
        if (!learnt[choice]) continue;
        read.notes.push(`It is read with ${choice} "${learnt[choice]}", as earlier files were.`);
      }
    }
    staged.push(read);
  }
  return staged;
}

function stagePassages({ db }: Stager, source: number, passages: Passage[]): void {
  db.exec(
    'CREATE TABLE IF NOT EXISTS passages (source, number, text, page, heading, PRIMARY KEY (source, number))',
  );
  const insert = db.prepare('INSERT INTO passages VALUES (?, ?, ?, ?, ?)');
  for (const [number, { text, page, heading }] of passages.entries()) {
    insert.run(BigInt(source), BigInt(number + 1), text, page ?? null, heading ?? null);
  }
}

const DOCUMENT_NAMES = /\.(?:pdf|docx?|x?html?|md|markdown|te?xt|log)$/i;

/** One bad file never stops the rest. A full disk does. */
async function stageFile(
  stager: Stager,
  found: FoundFile,
  source: number,
  choices: FileChoices,
  onProgress: (fractionDone: number) => void,
): Promise<StagedFile> {
  const name = path.posix.basename(found.file);
  const kind = DOCUMENT_NAMES.test(name) ? 'document' : 'table';
  const staged: StagedFile = {
    source,
    file: found.file,
    name,
    kind,
    sizeBytes: 0,
    notes: [],
    tables: [],
  };
  const bytes = { path: path.join(stager.folder, 'copy'), name };
  try {
    await copyFile(found, bytes.path, staged);
    const content = await readFile(bytes, readingPart(choices));
    if (content.kind === 'tables') {
      const tables = await stageTables(
        stager,
        { bytes, source },
        content.tables,
        choices,
        onProgress,
      );
      return { ...staged, kind: 'table', tables, notes: tables.flatMap(({ notes }) => notes) };
    }
    stagePassages(stager, source, content.passages);
    return { ...staged, kind: 'document', notes: content.notes, passages: content.passages.length };
  } catch (error) {
    if (!(error instanceof SallyportError) || error.code === 'no_space') throw error;
    return { ...staged, refusal: { code: error.code, message: error.message } };
  } finally {
    await rm(bytes.path, { force: true });
  }
}

/** These could turn data into headers or headers into data, and headers decide the labels. */
function refuseLayoutChoices(input: ImportInput): void {
  const chosen = [input, ...(input.files ?? [])].flatMap(
    ({ headerRow, separator, encoding, oneTable }) => [headerRow, separator, encoding, oneTable],
  );
  if (chosen.every((choice) => choice === undefined)) return;
  throw new SallyportError(
    'denied',
    'Only a person can choose headerRow, separator, encoding or oneTable. Leave them out: they can be set on the card.',
  );
}

export async function stageImport(
  input: ImportInput,
  context: Context & { stepId: string },
  staging: Staging,
) {
  const { store, progress } = context;
  if (context.call.view.agent) refuseLayoutChoices(input);
  const all = await listFiles(input.path);
  const stray = input.files?.find(({ file }) => all.every((found) => found.file !== file));
  if (stray)
    throw new SallyportError(
      'invalid_input',
      `"files" names ${stray.file}, which is not among the files.`,
    );
  const files = all.filter(({ file }) => !choicesFor(input, file).skip);
  if (files.length === 0)
    throw new SallyportError('invalid_input', 'Every file is skipped. Keep at least one.');

  // The ids are taken now, so that the card names the sources whose values it shows.
  const firstSource =
    store.transact('write', () =>
      store.number(
        'UPDATE kb SET next_source = next_source + ? RETURNING next_source',
        files.length,
      ),
    ) - files.length;
  const staged: StagedFile[] = [];
  for (const [index, found] of files.entries()) {
    let reported = -1;
    const onProgress = (fraction: number): void => {
      const done = Math.floor((index + fraction) * PROGRESS_STEPS);
      if (done !== reported)
        progress({ label: `Reading ${found.file}`, done, total: files.length * PROGRESS_STEPS });
      reported = done;
    };
    onProgress(0);
    const choices = choicesFor(input, found.file);
    staged.push(
      await stageFile({ ...context, ...staging }, found, firstSource + index, choices, onProgress),
    );
  }
  return staged;
}
