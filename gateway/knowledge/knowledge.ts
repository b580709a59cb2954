import { rm } from 'node:fs/promises';
import type { Step } from '../contract/action.ts';
import type { Actuator, ActuatorCall, Dispatch } from '../contract/actuator.ts';
import { catalog } from '../contract/catalog.ts';
import { SallyportError } from '../contract/errors.ts';
import type { Cell, JsonObject } from '../contract/json.ts';
import type { Documents } from '../contract/knowledge/documents.ts';
import type { Labels } from '../contract/labels.ts';
import { KNOWLEDGE_LIMITS } from '../contract/limits.ts';
import { createScheduler, type Scheduler } from './monitors/scheduler.ts';
import { type Launch, ProcessEnded } from './processes/child.ts';
import type { Request } from './processes/jobs.ts';
import { cancelled, Pool } from './processes/pool.ts';
import { discardAllBut, stagingFolder } from './processes/staging-folder.ts';
import { createWriteQueue } from './processes/write-queue.ts';

export interface Knowledge extends Actuator {
  /** The same object until a write changes them. Throws `not_found` for an unknown name. */
  labels(kb: string): Promise<Labels>;
  /** The value that a masked reference stands for. */
  cell(kb: string, fieldId: number, rowNumber: number): Promise<Cell>;
  /** Copies every file into `directory`, laid out as in its own. Writes must be paused. */
  backup(directory: string): Promise<void>;
  /** Deletes expired branches. Call it only while the clock is trusted. */
  sweep(nowMs: number): Promise<void>;
  /** A crash may come between an action's end and its `discard`. Call this before any other work. */
  discardAllBut(actionIds: string[]): void;
  documents: Documents;
  monitors: Pick<Scheduler, 'start' | 'hear'>;
  close(): Promise<void>;
}

function kbOf([step]: Step[]): string {
  const name = step?.operation === 'kb.create' ? step.input.name : step?.input.kb;
  return typeof name === 'string' ? name : '';
}

function readsFiles({ operation }: Step): boolean {
  const entry = catalog.get(operation);
  return entry?.kind === 'write' && entry.paths !== undefined;
}

/** The gateway's side of the knowledgebases. It opens no database: child processes do. */
export function createKnowledge(launch: Launch): Knowledge {
  const pool = new Pool(launch);
  const monitors = createScheduler(pool, launch.directory);
  const inTurn = createWriteQueue();
  const labelsByKb = new Map<string, Promise<Labels>>();
  const labelRevisions = new Map<string, number>();

  function requestFor(steps: Step[], from: ActuatorCall & { approver?: string }): Request {
    const { actionId, requester, reason, view, nowMs, approver } = from;
    const kb = kbOf(steps);
    const call = { actionId, requester, reason, view, nowMs, approver };
    return { kb, steps, call, labelRevision: labelRevisions.get(kb) };
  }

  function labels(kb: string): Promise<Labels> {
    const known = labelsByKb.get(kb);
    if (known) return known;
    const loading = pool.run('labels', kb).then((loaded) => {
      // A write may have dropped this while it was loading.
      if (labelsByKb.get(kb) !== loading) return labels(kb);
      labelRevisions.set(kb, loaded.revision);
      return loaded.labels;
    });
    loading.catch(() => labelsByKb.get(kb) === loading && labelsByKb.delete(kb));
    labelsByKb.set(kb, loading);
    return loading;
  }

  async function landed(steps: Step[], key: string): Promise<JsonObject[] | undefined> {
    const kb = kbOf(steps);
    return inTurn(kb, undefined, () => pool.run('landed', { kb, steps, key }));
  }

  async function apply(steps: Step[], dispatch: Dispatch): Promise<JsonObject[]> {
    const { idempotencyKey: key, effectDigest, signal } = dispatch;
    const request = requestFor(steps, dispatch);
    const { kb } = request;
    if (effectDigest === undefined && steps.some(readsFiles))
      await pool.run('stage', request, dispatch);
    const run = () => pool.run('apply', { ...request, key, effectDigest }, dispatch);
    const isAct = catalog.get(steps[0]?.operation ?? '')?.kind === 'act';
    try {
      const { results, labelRevision } = await (isAct ? run() : inTurn(kb, signal, run));
      if (labelRevision !== labelRevisions.get(kb)) labelsByKb.delete(kb);
      return results;
    } catch (error) {
      labelsByKb.delete(kb);
      if (!(error instanceof ProcessEnded)) throw error;
      const unknown = new SallyportError('outcome_unknown', error.message);
      if (!signal?.aborted) throw unknown;
      const results = await landed(steps, key).catch(() => Promise.reject(unknown));
      if (results) return results;
      throw cancelled();
    }
  }

  return {
    labels,
    landed,
    apply,
    monitors,
    documents: {
      list: (kb, view) =>
        pool.run('documents', { kb, view, labelRevision: labelRevisions.get(kb) }),
      passages: (kb, view, spans) =>
        pool.run('passages', { kb, view, spans, labelRevision: labelRevisions.get(kb) }),
    },
    async read(step, call) {
      if (['monitor.alerts', 'monitor.list'].includes(step.operation)) await monitors.caughtUp();
      const options = { signal: call.signal, timeoutMs: KNOWLEDGE_LIMITS.queryMs };
      return pool.run('read', requestFor([step], call), options);
    },
    async preview(steps, call) {
      const request = requestFor(steps, call);
      if (steps.some(readsFiles)) await pool.run('stage', request, call);
      return inTurn(request.kb, call.signal, () => pool.run('preview', request, call));
    },
    discard: (actionId) =>
      rm(stagingFolder(launch.directory, actionId), { recursive: true, force: true }),
    discardAllBut: (actionIds) => discardAllBut(launch.directory, actionIds),
    cell: (kb, field, row) => pool.run('cell', { kb, field, row }),
    backup: (directory) => pool.run('backUp', directory),
    sweep: (nowMs) => pool.run('sweep', nowMs),
    close: () => monitors.close().then(() => pool.close()),
  };
}
