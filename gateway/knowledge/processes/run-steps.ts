import type { Step } from '../../contract/action.ts';
import type { Effect } from '../../contract/actuator.ts';
import { type ErrorCode, SallyportError } from '../../contract/errors.ts';
import type { Json, JsonObject } from '../../contract/json.ts';
import { digestOf } from '../../formats/digest.ts';
import { type Dependents, followDependents } from '../definitions/dependents.ts';
import type { Card, Context, Outcome, WriteContext } from '../handler.ts';
import { findWrite } from '../handlers.ts';
import { stableId } from '../ontology/model.ts';
import { materialise } from '../store/materialise.ts';
import { scrubIfNeeded } from '../store/shelf.ts';
import type { Store } from '../store/store.ts';
import { head } from '../store/versions.ts';
import { assertParentAlive } from './follow-parent.ts';
import { stepIdOf, withStaged } from './staging.ts';

/** What each step of an action left for its undo. A step with no memo cannot be undone. */
type Memos = { operation: string; memo?: Json }[];

/** A step that was fine in the preview and now fails like this has been overtaken. */
const OVERTAKEN: ErrorCode[] = ['not_found', 'conflict', 'invalid_input', 'expired'];

function* undoAction(actionId: string, context: WriteContext): Generator<Outcome> {
  const { store } = context;
  const receipt = store.get<{ undo: string | null }>(
    'SELECT undo FROM receipt WHERE action = ?',
    actionId,
  );
  if (!receipt)
    throw new SallyportError('not_found', 'That action made no change to this knowledgebase.');
  if (!receipt.undo) throw new SallyportError('conflict', 'That action has already been undone.');
  store.run('UPDATE receipt SET undo = NULL WHERE action = ?', actionId);
  for (const [index, { operation, memo }] of (JSON.parse(receipt.undo) as Memos)
    .toReversed()
    .entries()) {
    const stepContext = { ...context, stepId: stableId(context.stepId, index) };
    const outcome = memo === undefined ? undefined : findWrite(operation).undo?.(memo, stepContext);
    if (!outcome) throw new SallyportError('conflict', `${operation} cannot be undone.`);
    yield outcome;
  }
}

/** The handler, if the steps are one operation several times over. */
function repeatedWrite([first, ...others]: Step[]) {
  if (!first || first.operation === 'action.undo' || others.length === 0) return undefined;
  const isRepeated = others.every(({ operation }) => operation === first.operation);
  return isRepeated ? findWrite(first.operation) : undefined;
}

/** Runs the steps in order, and shows each outcome to `observe` before the next step can move it. */
function runSteps(
  steps: Step[],
  context: Omit<WriteContext, 'stepId'>,
  staged: Map<number, unknown>,
  observe: (outcome: Outcome) => void,
) {
  const memos: Memos = [];
  const stagedTogether = repeatedWrite(steps) && [...staged.values()];
  const results = steps.map(({ operation, input }, index) => {
    const stepContext = {
      ...context,
      stagedTogether,
      stepId: stepIdOf(context.call.actionId, index),
    };
    const isUndo = operation === 'action.undo';
    const outcomes = isUndo
      ? undoAction(input.id as string, stepContext)
      : [findWrite(operation).run(input, stepContext, staged.get(index))];
    const result: JsonObject = {};
    for (const outcome of outcomes) {
      observe(outcome);
      Object.assign(result, outcome.result);
      memos.push({ operation, memo: isUndo ? undefined : outcome.memo });
    }
    return result;
  });
  return { results, memos };
}

function joinCards(cards: Card[], dependents: Dependents, effectDigest: string): Effect {
  const { monitors, dashboards, warnings: broken } = dependents.card(cards);
  const details = Map.groupBy(
    cards.flatMap(({ detail = {} }) => Object.entries(detail)),
    ([name]) => name,
  );
  const detail = Object.fromEntries(
    [...details].map(([name, lists]) => [name, lists.flatMap(([, list]) => list)]),
  );
  const diskBytes = Math.max(...cards.map((card) => card.diskBytes ?? 0));
  return {
    description: cards.map(({ description }) => description).join(' '),
    warnings: [...new Set([...broken, ...cards.flatMap(({ warnings = [] }) => warnings)])],
    cost: diskBytes > 0 ? { diskBytes } : {},
    preview: {
      diff: cards.flatMap(({ diff }) => diff),
      touches: {
        objects: cards.reduce((sum, { objects = 0 }) => sum + objects, 0),
        monitors,
        dashboards,
        sources: [...new Set(cards.flatMap(({ sources = [] }) => sources))],
        files: cards.some(({ files }) => files)
          ? cards.flatMap(({ files = [] }) => files)
          : undefined,
      },
      ...(details.size > 0 && { detail }),
      effectDigest,
    },
  };
}

export function previewSteps(steps: Step[], context: Context): Effect {
  return withStaged(context, steps, (staged) =>
    context.store.transact('try', () => {
      const [bases, cards]: [string[], Card[]] = [[], []];
      const dependents = followDependents(context);
      runSteps(steps, { ...context, isPreview: true }, staged, (outcome) => {
        bases.push(digestOf(outcome.basis()));
        cards.push(outcome.card());
      });
      const effect = joinCards(cards, dependents, digestOf([bases, dependents.basis()]));
      const description = repeatedWrite(steps)?.describeTogether?.(cards) ?? effect.description;
      return { ...effect, description };
    }),
  );
}

export function findResults(store: Store, key: string): JsonObject[] | undefined {
  const receipt = store.get<{ results: string }>('SELECT results FROM receipt WHERE key = ?', key);
  return receipt && (JSON.parse(receipt.results) as JsonObject[]);
}

function stale(cause: string): SallyportError {
  return new SallyportError(
    'stale',
    `The knowledgebase has changed since this card was made, so nothing was done. ${cause}`,
  );
}

function runApproved(
  steps: Step[],
  context: Context,
  staged: Map<number, unknown>,
  effectDigest: string | undefined,
) {
  const writing = { ...context, isPreview: false };
  if (effectDigest === undefined) return runSteps(steps, writing, staged, () => undefined);
  const bases: string[] = [];
  const dependents = followDependents(context);
  try {
    const ran = runSteps(steps, writing, staged, (outcome) =>
      bases.push(digestOf(outcome.basis())),
    );
    if (digestOf([bases, dependents.basis()]) === effectDigest) return ran;
  } catch (error) {
    throw error instanceof SallyportError && OVERTAKEN.includes(error.code)
      ? stale(error.message)
      : error;
  }
  throw stale('Submit it again to see what it would do now.');
}

export function applySteps(
  steps: Step[],
  context: Context,
  key: string,
  effectDigest: string | undefined,
): JsonObject[] {
  const { store, call } = context;

  function write(staged: Map<number, unknown>): JsonObject[] {
    const earlier = findResults(store, key);
    if (earlier) return earlier;
    const { version } = head(store);
    const { results, memos } = runApproved(steps, context, staged, effectDigest);
    if (head(store).version !== version) materialise(store, head(store).ontology);
    store.run(
      'INSERT INTO receipt VALUES (?, ?, ?, ?)',
      key,
      call.actionId,
      JSON.stringify(results),
      JSON.stringify(memos),
    );
    // We hold the write lock. So a new owner either finds this receipt, or we never commit it.
    assertParentAlive();
    return results;
  }

  // A repeat must be answered even though its staged file has been dropped.
  const results =
    findResults(store, key) ??
    withStaged(context, steps, (staged) => store.transact('write', () => write(staged)));
  try {
    scrubIfNeeded(store);
  } catch {
    // The write has landed, so this is not its failure. The flag stays, and the sweep tries again.
  }
  return results;
}
