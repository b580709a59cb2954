import type { Cell } from '../../gateway/contract/json.ts';
import type { Row } from '../../gateway/contract/knowledge/query.ts';
import type { ColumnType } from '../../gateway/contract/knowledge/reading.ts';
import type { Option } from '../components/fields.tsx';
import { typedValue } from './typed-value.ts';

export interface Typed {
  name: string;
  type: ColumnType;
}

interface Wording {
  description?: string;
  initial?: string;
  optional?: boolean;
}

export type TypedRow = Record<string, string>;

export type Question = { label: string; description?: string } & (
  | { kind: 'text'; value: string; optional?: boolean }
  | { kind: 'cell'; value: string; type: ColumnType }
  | { kind: 'choice'; value: string; options: Option[] }
  | { kind: 'several'; value: string[]; options: Option[] }
  | { kind: 'lines'; value: string[] }
  | { kind: 'rows'; value: TypedRow[]; columns: Typed[] }
);

/** What a person has typed or chosen so far, by each question's label. */
export interface Answers {
  texts: Record<string, string>;
  lists: Record<string, string[]>;
  rows: Record<string, TypedRow[]>;
}

/** Each method notes a question and gives its answer, so a form is written once, as its result. */
function asker(answers: Answers, toCell: typeof typedValue, asked: Question[] = []) {
  function text(label: string, { initial = '', ...wording }: Wording = {}): string {
    const value = answers.texts[label] ?? initial;
    asked.push({ kind: 'text', label, value, ...wording });
    return value;
  }
  return {
    text,
    name: (label: string, wording?: Wording) => text(label, wording).trim(),
    cell(label: string, type: ColumnType, { initial = '', description }: Wording = {}): Cell {
      const value = answers.texts[label] ?? initial;
      asked.push({ kind: 'cell', label, value, type, description });
      return toCell(value, type);
    },
    choice<Id extends string>(label: string, options: Option<Id>[], initial?: Id): Id | undefined {
      const offered = (wanted?: string) => options.find(({ id }) => id === wanted)?.id;
      const value = offered(answers.texts[label]) ?? offered(initial);
      asked.push({ kind: 'choice', label, value: value ?? '', options });
      return value;
    },
    several(label: string, options: Option[], initial: string[] = []): string[] {
      const value = answers.lists[label] ?? initial;
      asked.push({ kind: 'several', label, value, options });
      return value;
    },
    lines(label: string, description: string): string[] {
      const value = answers.lists[label] ?? [];
      asked.push({ kind: 'lines', label, value, description });
      return value;
    },
    /** A line that was left blank is no answer. */
    rows(label: string, columns: Typed[]): Row[] {
      const value = answers.rows[label] ?? [{}];
      asked.push({ kind: 'rows', label, value, columns });
      const cellsOf = (row: TypedRow) =>
        Object.fromEntries(columns.map(({ name, type }) => [name, toCell(row[name] ?? '', type)]));
      return value.filter((row) => columns.some(({ name }) => row[name])).map(cellsOf);
    },
  };
}

export type Ask = ReturnType<typeof asker>;

/** A half-typed number is no fault yet, so values are not read here. */
export function questionsOf(form: (ask: Ask) => unknown, answers: Answers): Question[] {
  const asked: Question[] = [];
  form(asker(answers, () => null, asked));
  return asked;
}

export function filledIn<Result>(form: (ask: Ask) => Result, answers: Answers): Result {
  return form(asker(answers, typedValue));
}
