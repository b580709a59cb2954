import type { Cell } from '../contract/json.ts';
import type { Change } from '../contract/knowledge/changes.ts';

export const FAMILIES = ['ontology', 'question', 'build', 'correction', 'extraction'] as const;
export type Family = (typeof FAMILIES)[number];

export type Row = Record<string, Cell>;

/** One thing that must be true after a task. */
export type Goal =
  /** The agent's last reply states this value. */
  | { is: 'answer'; value: number | string }
  | { is: 'type_renamed'; from: string; to: string }
  | { is: 'renamed'; type: string; from: string; to: string }
  | { is: 'hidden'; type: string; property: string }
  | { is: 'typed'; type: string; property: string; as: string }
  | { is: 'key'; type: string; key: string[] }
  | { is: 'link'; from: [type: string, property: string]; to: string }
  /** Exactly this many objects have this value. */
  | { is: 'values'; type: string; property: string; value: Cell; objects: number }
  /** One exists, and its query on this type gives this number. */
  | { is: 'monitor' | 'dashboard'; type: string; gives: number }
  | { is: 'assistant'; name: string }
  /** It is saved and has not run. Running it would make exactly these changes. */
  | { is: 'workflow'; name: string; changes: Change[] }
  /** The documents gave these values, in any order. */
  | { is: 'extracted'; type: string; property: string; values: Cell[] };

export interface Task {
  family: Family;
  request: string;
  goals: Goal[];
}

/** A fictional knowledgebase, and tasks on it. Each task starts from the files as they are here. */
export interface TaskSet {
  name: string;
  tables: Record<string, Row[]>;
  documents: Record<string, string>;
  tasks: Task[];
}

export function task(family: Family, request: string, ...goals: Goal[]): Task {
  return { family, request, goals };
}

export function question(request: string, value: number | string): Task {
  return task('question', request, { is: 'answer', value });
}

export function rows<Shape extends Row>(count: number, make: (index: number) => Shape): Shape[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function cycle<Value extends Cell>(index: number, ...values: Value[]): Value {
  return values[index % values.length] as Value;
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
