import type { JsonObject } from '../../gateway/contract/json.ts';
import type { Change } from '../../gateway/contract/knowledge/changes.ts';
import type { Comparison, Query } from '../../gateway/contract/knowledge/query.ts';
import { GATE_LIMITS } from '../../gateway/contract/limits.ts';
import { literal, type Syntax } from '../engine/syntax.ts';
import { filter } from './filter-syntax.ts';
import { grouped, measure } from './query-syntax.ts';
import { copiedName, named, type Vocabulary } from './vocabulary.ts';

type Done<Value> = (input: JsonObject) => Syntax<Value>;

const SIGNS: Partial<Record<Comparison['op'], string>> = {
  eq: '=',
  ne: '≠',
  gt: '>',
  gte: '≥',
  lt: '<',
  lte: '≤',
};

/** Saving replaces whatever has the same name, so the name spells out the query. */
function titleOf({ type, aggregate: [measured] = [], where = [], groupBy = [] }: Query): string {
  const conditions = (where as Comparison[]).map(({ property, op, value, values, other }) =>
    [property, SIGNS[op] ?? op.replace('_', ' '), other ?? value ?? values?.join(', ') ?? ''].join(
      ' ',
    ),
  );
  const words = [
    measured ? `${measured.as} ${measured.property ?? ''} of ${type}` : type,
    conditions.length > 0 ? `where ${conditions.join(' and ')}` : '',
    ...groupBy.map((name) => `by ${name as string}`),
  ];
  return words
    .join(' ')
    .replace(/[\s\p{C}]+/gu, ' ')
    .slice(0, GATE_LIMITS.nameChars)
    .trim();
}

/** It is saved as enabled, so it parks, and the person sees whether it would fire now. */
export function monitorSyntax<Value>(words: Vocabulary, done: Done<Value>): Syntax<Value> {
  return literal('monitor', () =>
    named(words, words.types, (type) =>
      filter(words, type, (where) => {
        const query = { type: type.name, ...where };
        return where.where ? done({ name: titleOf(query), query, enabled: true }) : [];
      }),
    ),
  );
}

export function dashboardSyntax<Value>(words: Vocabulary, done: Done<Value>): Syntax<Value> {
  function draft(query: Query): Syntax<Value> {
    const title = titleOf(query);
    return done({ name: title, tiles: [{ title, kind: query.groupBy ? 'bar' : 'number', query }] });
  }
  return literal('dashboard with', () =>
    measure(words, ' ', (...measured) => grouped(words, ...measured, draft)),
  );
}

/** `changes` is handed what ends the sentence. Saving a workflow runs nothing. */
export function workflowSyntax<Value>(
  words: Vocabulary,
  changes: (done: (changes: Change[]) => Syntax<Value>) => Syntax<Value>,
  done: Done<Value>,
): Syntax<Value> {
  const saved = (name: string, all: Change[]) =>
    done({ name, steps: [{ operation: 'ontology.correct', input: { changes: all } }] });
  return literal('workflow named', () =>
    copiedName(words, [], (name) => literal('\n', () => changes((all) => saved(name, all)))),
  );
}

/** Its instructions are the person's own request, which they can edit before they publish it. */
export function assistantSyntax<Value>(
  words: Vocabulary,
  instructions: string,
  done: Done<Value>,
): Syntax<Value> {
  return literal('assistant named', () =>
    copiedName(words, [], (name) => done({ name, instructions, mode: 'explore' })),
  );
}
