import { once } from 'node:events';
import type { Step } from '../contract/action.ts';
import type { Actuator, Dispatch, Effect } from '../contract/actuator.ts';
import type { ResultOf } from '../contract/catalog.ts';
import { fromRefusal, SallyportError } from '../contract/errors.ts';
import type { JsonObject } from '../contract/json.ts';
import {
  BACKFILL,
  backfill,
  backfillDetail,
  type Backfill,
  type Extracted,
} from '../contract/knowledge/extraction.ts';
import { digestOf } from '../formats/digest.ts';
import type { Kernel } from '../kernel/kernel.ts';
import { checkAgentIsOn } from './agent-switch.ts';
import type { ModelHost } from './model-host.ts';
import type { Registry, StoredModel } from './registry.ts';
import { creditsPerTurn, type Usage } from './usage.ts';

interface Parts {
  kernel: Kernel;
  host: ModelHost;
  registry: Registry;
  usage: Usage;
}

interface Job {
  input: Backfill;
  model: StoredModel;
  session: { id: string; key: string };
  signal: AbortSignal;
}

type Place = Omit<Extracted, 'values'>;
export type Extraction = ReturnType<typeof createExtraction>;

function backfillIn(steps: Step[]): Backfill | undefined {
  const [step, another] = steps.filter(({ operation }) => operation === BACKFILL);
  if (another) throw new SallyportError('invalid_input', 'A plan holds one extraction at most.');
  return step && backfill.parse(step.input);
}

function placesIn({ preview }: Effect): Place[] {
  const { documents } = backfillDetail.parse(preview.detail);
  return documents.flatMap(({ source, passages }) =>
    Array.from({ length: passages }, (_, index) => ({ source, passage: index + 1 })),
  );
}

/**
 * The model's part of an approved `extraction.start`. It is the first half of that action's run, so
 * the one approval covers it, and the gate's own cancel, stop and resumption apply to it.
 */
export function createExtraction({ kernel, host, registry, usage }: Parts) {
  const { ledger } = kernel;
  const select = ledger.db
    .prepare<[string], string>('SELECT found FROM extracted WHERE action = ? ORDER BY rowid')
    .pluck();
  const insert = ledger.db.prepare('INSERT INTO extracted VALUES (?, ?, ?)');
  const forget = ledger.db.prepare('DELETE FROM extracted WHERE action = ?');
  const erase = ledger.db.prepare('DELETE FROM extracted WHERE kb = ?');
  const running = new Map<string, { model: string; ending: AbortController }>();
  const closing = new AbortController();
  kernel.onErase(({ kb }) => void erase.run(kb));
  kernel.sessions.onClosed(({ id }) => running.get(id)?.ending.abort());

  /** With the session's key, so that the text is redacted and recorded like any other release. */
  async function readPassage({ session, input: { kb } }: Job, place: Place): Promise<string> {
    const { result, error } = await kernel.submit(session.key, {
      operation: 'document.read',
      input: { kb, ...place },
    });
    if (error) throw fromRefusal({ error });
    return (result as ResultOf<'document.read'>).passages[0]?.text ?? '';
  }

  async function askModel({ model, input: { properties }, signal }: Job, text: string) {
    signal.throwIfAborted();
    const { process } = await host.load(model);
    const startedMs = performance.now();
    const end = () => void process.end();
    signal.addEventListener('abort', end);
    process.send({ type: 'extract', text, properties });
    const done = await process.receive().finally(() => signal.removeEventListener('abort', end));
    if (done.type !== 'done') {
      await process.end();
      throw new SallyportError(
        'model_unavailable',
        'The model process did not answer with values.',
      );
    }
    if (done.error) throw fromRefusal({ error: done.error });
    // Whatever the model says, a value is words of its passage or nothing.
    const values = properties
      .map((_, index) => done.values?.[index] ?? null)
      .map((value) => (value && text.includes(value) ? value : null));
    const { promptTokens, generatedTokens } = done;
    const durationMs = Math.round(performance.now() - startedMs);
    return {
      values,
      used: { promptTokens, generatedTokens, durationMs, calls: 1, credits: creditsPerTurn(model) },
    };
  }

  /** The model that reads is part of the effect that is approved. */
  function withModel(effectDigest: string | undefined): string {
    return digestOf([effectDigest ?? null, registry.named().sha256]);
  }

  async function readAll(
    input: Backfill,
    places: Place[],
    dispatch: Dispatch,
  ): Promise<Extracted[]> {
    const { actionId } = dispatch;
    const found = select.all(actionId).map((row) => JSON.parse(row) as Extracted);
    checkAgentIsOn(kernel);
    const model = registry.named();
    const request = {
      kb: input.kb,
      kind: 'drawer' as const,
      scopes: ['read' as const],
      client: 'extraction',
      model,
    };
    const session = await kernel.sessions.open(kernel.callerOf(actionId), request);
    const ending = new AbortController();
    running.set(session.id, { model: model.name, ending });
    const signal = AbortSignal.any([
      ending.signal,
      closing.signal,
      ...(dispatch.signal ? [dispatch.signal] : []),
    ]);
    const job = { input, model, session, signal };
    try {
      await kernel.recordRelease(session.id, 'context', JSON.stringify(input.properties));
      const isRead = new Set(found.map(({ source, passage }) => `${source}:${passage}`));
      for (const place of places.filter(
        ({ source, passage }) => !isRead.has(`${source}:${passage}`),
      )) {
        dispatch.onProgress?.({
          label: 'Reading passages',
          done: found.length,
          total: places.length,
        });
        usage.checkMonth(model, 1);
        const text = await readPassage(job, place);
        const { values, used } = await host.inOrder(() => askModel(job, text));
        await ledger.commit(() => {
          insert.run(actionId, input.kb, JSON.stringify({ ...place, values }));
          usage.record(session.id, model, 'answered', used);
        });
        found.push({ ...place, values });
      }
      return found.filter(({ values }) => values.some((value) => value !== null));
    } catch (error) {
      if (!signal.aborted) throw error;
      // The kernel closes next. Failing before it does would end the action, and not pause it.
      if (closing.signal.aborted && dispatch.signal?.aborted === false)
        await once(dispatch.signal, 'abort');
      throw new SallyportError(
        'cancelled',
        "The extraction's session was ended. Nothing was changed.",
      );
    } finally {
      running.delete(session.id);
      await kernel.sessions.close(session.id);
    }
  }

  return {
    close: () => closing.abort(),
    sessionsOf: (name: string) =>
      [...running].filter(([, { model }]) => model === name).map(([id]) => id),

    async preview(
      knowledge: Actuator,
      ...[steps, call]: Parameters<Actuator['preview']>
    ): Promise<Effect> {
      const effect = await knowledge.preview(steps, call);
      if (!backfillIn(steps)) return effect;
      checkAgentIsOn(kernel);
      const model = registry.named();
      const turns = placesIn(effect).length;
      usage.checkMonth(model, turns);
      const cost = {
        seconds: Math.ceil(turns * usage.secondsPerTurn(model)),
        credits: turns * creditsPerTurn(model),
      };
      const { diff, effectDigest } = effect.preview;
      const reader = { subject: 'Read by the model', before: null, after: model.name };
      const preview = {
        ...effect.preview,
        diff: [...diff, reader],
        effectDigest: withModel(effectDigest),
      };
      return { ...effect, preview, cost: { ...effect.cost, ...cost } };
    },

    async apply(knowledge: Actuator, steps: Step[], dispatch: Dispatch): Promise<JsonObject[]> {
      const input = backfillIn(steps);
      if (!input) return knowledge.apply(steps, dispatch);
      const effect = await knowledge.preview(steps, dispatch);
      // The actuator checks this too, but only after the model has done all its work.
      const { effectDigest } = effect.preview;
      const isStale = withModel(effectDigest) !== dispatch.effectDigest;
      if (isStale)
        throw new SallyportError(
          'stale',
          'The documents or the default model have changed since. Submit it again.',
        );
      try {
        const found = (await readAll(input, placesIn(effect), dispatch)).map((row) => ({ ...row }));
        const filled = steps.map((step) =>
          step.operation === BACKFILL ? { ...step, input: { ...step.input, found } } : step,
        );
        return await knowledge.apply(filled, { ...dispatch, effectDigest });
      } finally {
        // An attempt that was cut off may be followed by another.
        if (!dispatch.signal?.aborted) await ledger.commit(() => forget.run(dispatch.actionId));
      }
    },
    async forget(actionId: string): Promise<void> {
      if (select.get(actionId) !== undefined) await ledger.commit(() => forget.run(actionId));
    },
  };
}
