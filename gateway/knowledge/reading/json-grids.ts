import { printParseErrorCode, visit } from 'jsonc-parser';
import { isJsonObject, type Json, type JsonObject } from '../../contract/json.ts';
import { batchesOf, type Grid } from './grid.ts';
import { headerWords } from './header-words.ts';
import { openJsonLinesGrid } from './json-lines-grid.ts';
import { parseJson, nullNonNumbers, RecordColumns, toCell } from './json-records.ts';
import { checkCellCount, NO_RECORDS, unreadable } from './refusal.ts';
import { readWholeText, type TextFile } from './text-file.ts';

/** V8's own message quotes the data and often lacks the line, so a second parser finds it. */
function refuseSyntax(text: string): never {
  visit(
    nullNonNumbers(text),
    {
      onError(code, _offset, _length, line, column) {
        const fault = headerWords(printParseErrorCode(code)).join(' ');
        throw unreadable(
          `On line ${line + 1}, column ${column + 1}, the JSON is not valid: ${fault}. Correct it, or export it again.`,
        );
      },
    },
    { disallowComments: true },
  );
  throw unreadable('The JSON is not valid. Export it again.');
}

function gridOf(records: (Json | undefined)[]): Grid {
  const grid = {
    place: (index: number) => `record ${index + 1}`,
    usualDecimalMark: '.' as const,
    notes: [],
  };
  if (records.length > 0 && records.every((record) => Array.isArray(record))) {
    return { ...grid, batches: () => batchesOf(records, (row) => row.map(toCell)) };
  }
  const columns = new RecordColumns();
  for (const record of records) {
    columns.toRow(record);
    checkCellCount(records.length * columns.names.length);
  }
  if (columns.names.length === 0) throw unreadable(NO_RECORDS);
  const batches = () => batchesOf(records, (record) => columns.toRow(record));
  return { ...grid, header: columns.header(), batches };
}

function isRecordList(value: Json | undefined): value is Json[] {
  return Array.isArray(value) && value.some(isJsonObject);
}

/** Looks through a wrapper such as `{"data": {"orders": […]}, "page": 1}`. */
function findLists(wrapper: JsonObject, prefix: string, rest: string[]): Grid[] {
  return Object.entries(wrapper).flatMap(([key, value]) => {
    if (isRecordList(value)) return { ...gridOf(value), part: prefix + key };
    if (isJsonObject(value) && !prefix) return findLists(value, `${key}.`, rest);
    rest.push(`${prefix}${key}: ${toCell(value) ?? ''}`);
    return [];
  });
}

/** As in `{"ann": {"age": 30}, "bob": {"age": 31}}`. */
function isKeyedRecords(values: (Json | undefined)[]): boolean {
  const [first] = values;
  if (values.length < 2 || !isJsonObject(first)) return false;
  const fields = new Set(Object.keys(first));
  return values.every(
    (value) => isJsonObject(value) && Object.keys(value).some((key) => fields.has(key)),
  );
}

function gridsOfObject(root: JsonObject): Grid[] {
  const entries = Object.entries(root);
  const values = Object.values(root);
  if (isKeyedRecords(values)) {
    const keyName = values.some((value) => isJsonObject(value) && 'key' in value) ? '_key' : 'key';
    return [
      gridOf(
        entries.map(([key, value]) => ({ [keyName]: key, ...(isJsonObject(value) && value) })),
      ),
    ];
  }
  const caption: string[] = [];
  const [firstList, ...otherLists] = findLists(root, '', caption);
  if (firstList) return [{ ...firstList, caption }, ...otherLists];
  const [first] = values;
  const isColumn = (value: unknown) =>
    Array.isArray(value) && Array.isArray(first) && value.length === first.length;
  if (!Array.isArray(first) || !values.every(isColumn)) return [gridOf([root])];
  const recordAt = (index: number) =>
    Object.fromEntries(
      entries.map(([key, list]) => [key, Array.isArray(list) ? list[index] : null]),
    );
  return [gridOf(first.map((_cell, index) => recordAt(index)))];
}

export async function openJsonGrids(file: TextFile): Promise<Grid[]> {
  const text = await readWholeText(file);
  if (text.trim() === '') throw unreadable(NO_RECORDS);
  let root: Json;
  try {
    root = parseJson(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const isJsonLines = /^\s*\{.*\}\s*[\r\n]\{/.test(text.slice(0, 100_000));
    return isJsonLines ? [await openJsonLinesGrid(file)] : refuseSyntax(text);
  }
  const grids = isJsonObject(root)
    ? gridsOfObject(root)
    : [gridOf(Array.isArray(root) ? root : [root])];
  return grids.map((grid) => ({ ...grid, notes: file.notes }));
}
