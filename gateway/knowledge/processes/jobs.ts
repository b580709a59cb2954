import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import type { Step } from '../../contract/action.ts';
import type { Progress, Reading } from '../../contract/actuator.ts';
import { SallyportError } from '../../contract/errors.ts';
import type { Span } from '../../contract/knowledge/documents.ts';
import type { View } from '../../contract/labels.ts';
import { deleteExpiredBranches } from '../branches/branch.ts';
import { readableDocuments, readablePassages } from '../documents/readable-passages.ts';
import type { Call, Context } from '../handler.ts';
import { findRead } from '../handlers.ts';
import { dueMonitors, type MonitorRun, runMonitor } from '../monitors/run-monitor.ts';
import { revealCell } from '../query/reveal-cell.ts';
import { allowForNewLabels, publicLabels } from '../store/labels.ts';
import { kbRow, scrubIfNeeded, type Shelf } from '../store/shelf.ts';
import type { Store } from '../store/store.ts';
import { applySteps, findResults, previewSteps } from './run-steps.ts';
import { stageSteps } from './staging.ts';
import { STAGED_FILE, STAGING } from './staging-folder.ts';

export interface Request {
  kb: string;
  steps: Step[];
  call: Call;
  /** Of the labels that the call's view was made from. */
  labelRevision?: number;
}

type Viewing = Pick<Request, 'kb' | 'labelRevision'> & { view: View };

export type Jobs = ReturnType<typeof createJobs>;

function listKbs(shelf: Shelf): Reading {
  const kbs = shelf
    .all()
    .flatMap((store) => kbRow(store) ?? [])
    .map(({ name, createdMs }) => ({ name, createdAt: new Date(createdMs).toISOString() }));
  return { result: { kbs: kbs.sort((a, b) => a.name.localeCompare(b.name)) } };
}

async function backUp(shelf: Shelf, directory: string): Promise<void> {
  mkdirSync(directory, { recursive: true, mode: 0o700 });
  for (const { db } of shelf.all()) await db.backup(path.join(directory, path.basename(db.name)));
  const staging = path.join(shelf.directory, STAGING);
  for (const action of existsSync(staging) ? readdirSync(staging) : []) {
    const file = path.join(STAGING, action, STAGED_FILE);
    if (!existsSync(path.join(shelf.directory, file))) continue;
    mkdirSync(path.join(directory, STAGING, action), { recursive: true, mode: 0o700 });
    const db = new Database(path.join(shelf.directory, file), { readonly: true });
    await db.backup(path.join(directory, file)).finally(() => db.close());
  }
}

/** Everything that the gateway can ask of a child process. */
export function createJobs(shelf: Shelf, progress: (progress: Progress) => void) {
  function open({ kb, steps }: Pick<Request, 'kb' | 'steps'>): Store {
    return steps[0]?.operation === 'kb.create' ? shelf.openForCreation(kb) : shelf.open(kb);
  }

  function contextIn(store: Store, { call, labelRevision }: Request): Context {
    const view = allowForNewLabels(store, call.view, labelRevision);
    return { store, call: { ...call, view }, progress };
  }

  /** The gateway sends one write at a time for each knowledgebase, so labels cannot move after this. */
  function writeContext(request: Request): Context {
    const store = open(request);
    return store.transact('read', () => contextIn(store, request));
  }

  async function read(request: Request): Promise<Reading> {
    const [{ operation, input } = { operation: '', input: {} }] = request.steps;
    if (operation === 'kb.list') return listKbs(shelf);
    const handler = findRead(operation);
    if (!handler)
      throw new SallyportError('invalid_input', `${operation} is not a read of a knowledgebase.`);
    const store = open(request);
    return store.whileReading(() => handler(input, contextIn(store, request)));
  }

  function viewing<T>({ kb, view, labelRevision }: Viewing, look: (store: Store, view: View) => T) {
    const store = shelf.open(kb);
    return store.transact('read', () => look(store, allowForNewLabels(store, view, labelRevision)));
  }

  return {
    read,
    documents: (asked: Viewing) => viewing(asked, readableDocuments),
    passages: (asked: Viewing & { spans: Span[] }) =>
      viewing(asked, (store, view) => readablePassages(store, view, asked.spans)),
    stage: (request: Request) => stageSteps(request.steps, writeContext(request)),
    preview: (request: Request) => previewSteps(request.steps, writeContext(request)),

    async apply(request: Request & { key: string; effectDigest?: string }) {
      if (findRead(request.steps[0]?.operation ?? ''))
        return { results: [(await read(request)).result] };
      const context = writeContext(request);
      const results = applySteps(request.steps, context, request.key, request.effectDigest);
      return { results, labelRevision: context.store.number('SELECT label_revision FROM kb') };
    },

    /** It writes, so that a commit which a killed process left half announced can never come back. */
    landed(request: Pick<Request, 'kb' | 'steps'> & { key: string }) {
      const store = open(request);
      return store.transact('write', () => {
        store.changed();
        return findResults(store, request.key);
      });
    },

    labels(kb: string) {
      const store = shelf.open(kb);
      return store.transact('read', () => publicLabels(store));
    },

    cell({ kb, field, row }: { kb: string; field: number; row: number }) {
      const store = shelf.open(kb);
      return store.transact('read', () => revealCell(store, field, row));
    },

    sweep(nowMs: number) {
      for (const store of shelf.all()) {
        store.transact('write', () => deleteExpiredBranches(store, nowMs));
        scrubIfNeeded(store);
      }
    },

    dueMonitors: (nowMs: number) => dueMonitors(shelf, nowMs),
    runMonitor: (run: MonitorRun) => runMonitor(shelf, run),
    backUp: (directory: string) => backUp(shelf, directory),
  };
}
