import type { Step } from '../../gateway/contract/action.ts';
import { catalog } from '../../gateway/contract/catalog.ts';
import type { JsonObject } from '../../gateway/contract/json.ts';
import type { Change } from '../../gateway/contract/knowledge/changes.ts';
import { BACKFILL } from '../../gateway/contract/knowledge/extraction.ts';
import type { ContextItem } from '../../gateway/contract/operations/drawer.ts';
import { literal, type Syntax } from '../engine/syntax.ts';
import { assistantSyntax, dashboardSyntax, monitorSyntax, workflowSyntax } from './build-syntax.ts';
import { misplacedCost, undoneCost, withChange } from './change-list.ts';
import { changeSyntax } from './change-syntax.ts';
import type { Write } from './cues.ts';
import { extractionSyntax } from './extraction-syntax.ts';
import { leftOutCost } from './mentions.ts';
import { querySyntax } from './query-syntax.ts';
import { folded } from './spans.ts';
import { copied, costing, named, type Vocabulary } from './vocabulary.ts';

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

interface Offer {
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
const MOST_SAY_LEFT_OUT = 9;
/** The largest or smallest of a table takes a query. With none, a reply would invent it. */
const UNRANKED_COST = 6;
/** The documents are searched for something that the tables hold. */
const IN_TABLES_COST = 4;
const BRANCH_COST = 4;

/** The request names the operation, or an outside tool by its own name. */
function isAskedFor({ spellings }: Vocabulary, operation: string): boolean {
  const tool = operation.replace(/^tool\.[^.]+\./, '').replaceAll('-', '');
  return [operation, tool].some((name) => spellings.has(folded(name)));
}

/** What an outside tool does is for its review to say, and the gate to enforce. */
function isWrite(operation: string): boolean {
  return (catalog.get(operation)?.kind ?? 'read') !== 'read';
}

export function saySyntax(cost: number): Syntax<Command> {
  return literal('say', () => [{ open: { kind: 'say' } }], cost);
}

export function commandSyntax({
  words,
  request,
  operations: allowed,
  isRepeat,
  hasResult,
}: Offer): Syntax<Command> {
  const operations = allowed.filter((name) => !(words.cues.onlyAsks && isWrite(name)));

  function leftOut(command: Command): number {
    const isSearch = command.kind === 'call' && command.step.operation === 'document.search';
    // After a result, the rest of the request may have been done already.
    if (hasResult || (isSearch && words.cues.searches)) return 0;
    const used =
      command.kind === 'call' ? command.step.input : command.kind === 'keep' && command.item;
    return leftOutCost(words.mentions, words.values, used);
  }

  const end = (command: Command): Syntax<Command> =>
    isRepeat(command) ? [] : [{ end: command, cost: leftOut(command) }];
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
      const all = withChange(earlier, change);
      if (!all) return [];
      const more = all.length < CHANGES_PER_ANSWER ? literal('\n', () => changes(done, all)) : [];
      const ending = costing(hasResult ? 0 : undoneCost(all, words.cues.demanded), done(all));
      return costing(misplacedCost(change, words.clauses), [...ending, ...more]);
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
  const { cues } = words;
  const writing = (write: Write, needs: string[], syntax: () => Syntax<Command>) =>
    costing(cues.write(write), offered(needs, syntax));
  const wantsBranch = /\b(?:on|in) (?:an?|the|my)? ?(?:\w+ )?branch\b/i.test(request);
  const unranked = cues.wantsExtreme && words.implied.size > 0 ? UNRANKED_COST : 0;
  const sayCost = SAY_COST + Math.min(leftOut({ kind: 'say' }), MOST_SAY_LEFT_OUT) + unranked;
  const reads = [
    ...offered(['ontology.query'], () =>
      querySyntax(words, (query) => call('ontology.query', query)),
    ),
    ...offered(['ontology.get'], () =>
      literal(
        'describe',
        () => named(words, words.types, ({ name }) => call('ontology.get', { type: name })),
        cues.measure('show') + cues.feature('describe') + unranked,
      ),
    ),
    ...offered(['document.search'], () =>
      literal(
        'search documents for',
        () =>
          copied(words.documents > 0 ? words.spans : [], (query) =>
            call('document.search', { query, limit: 3 }),
          ),
        cues.measure('search') + (words.values.length > 0 && !cues.searches ? IN_TABLES_COST : 0),
      ),
    ),
  ];
  return [
    ...costing(cues.read, reads),
    ...offered(['ontology.correct'], () =>
      costing(
        wantsBranch ? BRANCH_COST : 0,
        changes((all) => call('ontology.correct', { changes: all })),
      ),
    ),
    ...writing('discover', ['ontology.correct', 'ontology.suggest'], () =>
      literal('find keys and links', () => end({ kind: 'discover' })),
    ),
    ...offered(['ontology.correct', 'branch.create', 'plan.submit'], () =>
      literal(
        'on branch',
        () => copied([...new Set([...words.branches, ...words.spans])], onBranch),
        wantsBranch ? 0 : BRANCH_COST,
      ),
    ),
    ...writing('promote', ['branch.promote'], () =>
      literal('promote', () =>
        named(words, branches, ({ name }) => call('branch.promote', { branch: name })),
      ),
    ),
    ...writing('monitor', ['monitor.save'], () =>
      monitorSyntax(words, (input) => call('monitor.save', input)),
    ),
    ...writing('dashboard', ['dashboard.save'], () =>
      dashboardSyntax(words, (input) => call('dashboard.save', input)),
    ),
    ...writing('workflow', ['workflow.save'], () =>
      workflowSyntax(words, changes, (input) => call('workflow.save', input)),
    ),
    ...writing('assistant', ['assistant.save'], () =>
      assistantSyntax(words, request, (input) => call('assistant.save', input)),
    ),
    ...writing('extract', [BACKFILL], () =>
      extractionSyntax(words, (step) => end({ kind: 'call', step })),
    ),
    ...literal(
      'ask to keep',
      () =>
        named(words, words.types, ({ name }) =>
          end({ kind: 'keep', item: { kind: 'type', name } }),
        ),
      cues.feature('keep'),
    ),
    ...operations.map((operation) => ({
      text: `use ${operation} with`,
      cost: isAskedFor(words, operation) ? 0 : JSON_COST,
      next: (): Syntax<Command> => [{ open: { kind: 'json', operation } }],
    })),
    ...saySyntax(hasResult ? 0 : sayCost),
  ];
}
