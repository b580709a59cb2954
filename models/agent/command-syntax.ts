import type { Step } from '../../gateway/contract/action.ts';
import type { JsonObject } from '../../gateway/contract/json.ts';
import type { Change } from '../../gateway/contract/knowledge/changes.ts';
import { BACKFILL } from '../../gateway/contract/knowledge/extraction.ts';
import type { ContextItem } from '../../gateway/contract/operations/drawer.ts';
import { literal, type Syntax } from '../engine/syntax.ts';
import { assistantSyntax, dashboardSyntax, monitorSyntax } from './build-syntax.ts';
import { changeSyntax } from './change-syntax.ts';
import { extractionSyntax } from './extraction-syntax.ts';
import { querySyntax } from './query-syntax.ts';
import { copied, named, type Vocabulary } from './vocabulary.ts';

/** What one answer by the model asks for. Inputs lack `kb`, which is always the session's. */
export type Command =
  | { kind: 'call'; step: Step }
  /** Finds keys and links in the data, and proposes them. */
  | { kind: 'discover' }
  /** The model goes on to write this operation's input as JSON. */
  | { kind: 'json'; operation: string }
  /** Asks the person to add this to the context set. */
  | { kind: 'keep'; item: ContextItem }
  /** The model goes on in its own words. */
  | { kind: 'say' };

export interface Offer {
  words: Vocabulary;
  request: string;
  operations: string[];
  /** The guard against loops. */
  isRepeat: (command: Command) => boolean;
  /** A result has just come back, so a reply is what usually follows. */
  hasResult: boolean;
}

const CHANGES_PER_ANSWER = 10;
/** These two are scored on their first word alone, and the rest on a whole sentence. */
const SAY_COST = 5;
const JSON_COST = 9;

export function saySyntax(cost: number): Syntax<Command> {
  return literal('say', () => [{ open: { kind: 'say' } }], cost);
}

export function commandSyntax({
  words,
  request,
  operations,
  isRepeat,
  hasResult,
}: Offer): Syntax<Command> {
  const end = (command: Command): Syntax<Command> => (isRepeat(command) ? [] : [{ end: command }]);
  const call = (operation: string, input: JsonObject) =>
    end({ kind: 'call', step: { operation, input } });
  const offered = (needs: string[], syntax: () => Syntax<Command>) =>
    needs.every((operation) => operations.includes(operation)) ? syntax() : [];

  /** One change to a line, all on one card. */
  function changes(
    done: (changes: Change[]) => Syntax<Command>,
    earlier: Change[] = [],
  ): Syntax<Command> {
    return changeSyntax(words, (change) => {
      if (earlier.some((other) => JSON.stringify(other) === JSON.stringify(change))) return [];
      const all = [...earlier, change];
      const more = all.length < CHANGES_PER_ANSWER ? literal('\n', () => changes(done, all)) : [];
      return [...done(all), ...more];
    });
  }

  function onBranch(branch: string): Syntax<Command> {
    const create = { operation: 'branch.create', input: { name: branch } };
    return literal('\n', () =>
      changes((all) => {
        const correct = { operation: 'ontology.correct', input: { branch, changes: all } };
        if (words.branches.includes(branch)) return call(correct.operation, correct.input);
        return call('plan.submit', { steps: [create, correct] });
      }),
    );
  }

  const branches = words.branches.map((name) => ({ name }));
  return [
    ...offered(['ontology.query'], () =>
      querySyntax(words, (query) => call('ontology.query', query)),
    ),
    ...offered(['ontology.get'], () =>
      literal('describe', () =>
        named(words, words.types, ({ name }) => call('ontology.get', { type: name })),
      ),
    ),
    ...offered(['document.search'], () =>
      literal('search documents for', () =>
        copied(words.documents > 0 ? words.spans : [], (query) =>
          call('document.search', { query, limit: 3 }),
        ),
      ),
    ),
    ...offered(['ontology.correct'], () =>
      changes((all) => call('ontology.correct', { changes: all })),
    ),
    ...offered(['ontology.correct', 'ontology.suggest'], () =>
      literal('find keys and links', () => end({ kind: 'discover' })),
    ),
    ...offered(['ontology.correct', 'branch.create', 'plan.submit'], () =>
      literal('on branch', () =>
        copied([...new Set([...words.branches, ...words.spans])], onBranch),
      ),
    ),
    ...offered(['branch.promote'], () =>
      literal('promote', () =>
        named(words, branches, ({ name }) => call('branch.promote', { branch: name })),
      ),
    ),
    ...offered(['monitor.save'], () =>
      monitorSyntax(words, (input) => call('monitor.save', input)),
    ),
    ...offered(['dashboard.save'], () =>
      dashboardSyntax(words, (input) => call('dashboard.save', input)),
    ),
    ...offered(['assistant.save'], () =>
      assistantSyntax(words, request, (input) => call('assistant.save', input)),
    ),
    ...offered([BACKFILL], () => extractionSyntax(words, (step) => end({ kind: 'call', step }))),
    ...literal('ask to keep', () =>
      named(words, words.types, ({ name }) => end({ kind: 'keep', item: { kind: 'type', name } })),
    ),
    ...operations.map((operation) => ({
      text: `use ${operation} with`,
      cost: JSON_COST,
      next: (): Syntax<Command> => [{ open: { kind: 'json', operation } }],
    })),
    ...saySyntax(hasResult ? 0 : SAY_COST),
  ];
}
