import { SallyportError } from '../../contract/errors.ts';
import type { CardFile, ImportInput } from '../../contract/knowledge/sources.ts';
import { listed } from '../../formats/wording.ts';
import { scopeOn } from '../branches/branch.ts';
import { indexNewPassages } from '../documents/passage-index.ts';
import type { Outcome, Read, Write, WriteContext } from '../handler.ts';
import { checkKeys } from '../ontology/check.ts';
import { nextLabelRevision } from '../store/labels.ts';
import { addVersion } from '../store/versions.ts';
import { assertFreeSpace } from './free-space.ts';
import { describeImport, importCard } from './import-card.ts';
import { type ImportedFile, importFile, type Importing } from './import-file.ts';
import { isChoiceFor } from './label-columns.ts';
import { readSources } from './source.ts';
import type { StagedFile } from './stage-import.ts';
import { choicesFor } from './target.ts';
import { type SourceMemo, undoSourceChange } from './withdraw.ts';

/** Files that are imported together are like a folder: a bad one never stops the rest. */
function assertSomeReady(files: ImportedFile[], own: StagedFile[], context: WriteContext): void {
  const others = (context.stagedTogether as StagedFile[][] | undefined) ?? [];
  if (others.some((step) => step !== own && step.some(({ refusal }) => !refusal))) return;
  const refusals = files.flatMap(({ file, refusal }) => (refusal ? { file, ...refusal } : []));
  const [first] = refusals;
  if (!first || refusals.length < files.length) return;
  const causes = refusals.map(({ file, message }) => `${file} cannot be imported. ${message}`);
  throw new SallyportError(first.code, listed(causes, ' '));
}

/** A misspelt column would otherwise keep its default labels without a word. */
function assertColumnsExist(input: ImportInput, files: StagedFile[]): void {
  const columns = files.flatMap(({ file, tables }) =>
    tables.flatMap((table) =>
      table.columns.map(({ name }) => ({ file, table: table.name, column: name })),
    ),
  );
  const stray = input.columns?.find(
    (choice) =>
      !choicesFor(input, choice.file ?? '').skip &&
      !columns.some((column) => isChoiceFor(choice, column)),
  );
  if (!stray || files.every(({ refusal }) => refusal)) return;
  throw new SallyportError(
    'invalid_input',
    `"columns" names ${stray.column}, which is not a column of the files.`,
  );
}

/** Checking keys after each of many files would read the earlier ones again and again. */
function importAll(input: ImportInput, context: WriteContext, staged: StagedFile[]) {
  const { store } = context;
  const labelRevision = nextLabelRevision(store);
  const start = scopeOn(context, undefined, { includeHidden: true });
  const attempt = store.db.transaction((checksEachFile: boolean) => {
    const fresh = { ontology: start.ontology, edits: [], filled: new Set<string>() };
    const importing: Importing = { context, input, start, labelRevision, checksEachFile, ...fresh };
    const files = staged.map((file) => importFile(importing, file));
    if (!checksEachFile) checkKeys(store, start.ontology, importing.ontology);
    return { ...importing, files };
  });
  try {
    return attempt(false);
  } catch (error) {
    if (!(error instanceof SallyportError)) throw error;
    return attempt(true);
  }
}

const NOTHING_IMPORTED: Outcome = {
  result: {},
  basis: () => null,
  card: () => ({ description: 'A refused file stays refused.', diff: [] }),
};

export const importSource: Write<'source.import', StagedFile[]> = {
  // Only an import needs the readers, so other work starts without them.
  stage: async (...args) => (await import('./stage-import.ts')).stageImport(...args),

  run(input, context, staged) {
    const { store } = context;
    assertColumnsExist(input, staged);
    const diskBytes = store.number(
      `SELECT page_count * page_size FROM pragma_page_count('staged'), pragma_page_size('staged')`,
    );
    // The rows are written once to the write-ahead log, and once to the file.
    assertFreeSpace(store.db.name, 2 * diskBytes);
    const { files, ontology, edits, start } = importAll(input, context, staged);
    assertSomeReady(files, staged, context);
    if (!context.isPreview) indexNewPassages(context.store);
    const ids = new Set(files.map(({ source }) => source));
    const ready = files.filter(({ refusal }) => !refusal).map(({ source }) => source);
    const version = ready.length > 0 && addVersion(context, ontology, edits);
    return {
      result: { sources: readSources(scopeOn(context)).filter(({ id }) => ids.has(id)) },
      memo:
        version !== false &&
        ({ version, sources: ready, undoTo: 'withdrawn' } satisfies SourceMemo),
      basis: () =>
        files.map(({ tables, warnings, ...file }) => [file, tables.map(({ basis }) => basis)]),
      card: () => ({ ...importCard(context, input.path, files, start, ontology), diskBytes }),
    };
  },
  undo: (memo, context) => (memo ? undoSourceChange(memo, context) : NOTHING_IMPORTED),
  describeTogether: (cards) =>
    describeImport(cards.flatMap(({ detail }) => detail?.files as CardFile[])),
};

export const listSources: Read<'source.list'> = ({ all, offset }, context) => {
  const sources = readSources(scopeOn(context));
  const latest = new Map(sources.map(({ name, id }) => [name, id]));
  const inUse = new Set(
    context.store
      .arrays<[number]>(
        `SELECT a.id FROM source a JOIN source b USING (name, sha256) WHERE b.status = 'ready'`,
      )
      .flat(),
  );
  // A refusal matters until a file of that name is tried again, and not at all for a repeat.
  const shown = sources.filter(
    ({ id, name, status }) =>
      all ||
      status === 'ready' ||
      (status === 'refused' && latest.get(name) === id && !inUse.has(id)),
  );
  return { result: { sources: shown.slice(offset), total: shown.length } };
};
