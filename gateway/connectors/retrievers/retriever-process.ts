import { z } from 'zod';
import { SallyportError } from '../../contract/errors.ts';
import type { Json } from '../../contract/json.ts';
import type { Span } from '../../contract/knowledge/documents.ts';
import { RETRIEVER_LIMITS } from '../../contract/limits.ts';
import type { Clock } from '../../kernel/clock.ts';
import type { ServerProcess } from '../server-process.ts';
import { toolAnswer } from '../tool-output.ts';

const found = z.object({ hits: z.array(z.unknown()) });

/** Where a retriever's passages come from, and the record that it was given them. */
export interface Supply {
  record(documents: Span[]): Promise<void>;
  passages(spans: Span[]): Promise<Json>;
}

/** Whole documents, cut and packed into batches of a size that one call can take. */
function batchesOf(documents: Span[]): Span[][] {
  const batches: Span[][] = [];
  let room = 0;
  for (const { source, last: end } of documents) {
    for (let first = 1; first <= end;) {
      if (room === 0) batches.push([]);
      room ||= RETRIEVER_LIMITS.batchPassages;
      const last = Math.min(end, first + room - 1);
      batches.at(-1)?.push({ source, first, last });
      room -= last - first + 1;
      first = last + 1;
    }
  }
  return batches;
}

export type RetrieverProcess = ReturnType<typeof runRetriever>;

/** One running retriever, and what it has been given. After any failure it is dead for good. */
export function runRetriever(
  starting: Promise<ServerProcess>,
  timeoutSeconds: number,
  clock: Clock,
) {
  const given = new Set<number>();
  let indexed: Promise<unknown> = Promise.resolve();
  let isEnded = false;
  let failure: { error: SallyportError; atMs: number } | undefined;

  function kill(): Promise<void> {
    isEnded = true;
    return starting.then((server) => server.kill()).catch(() => undefined);
  }
  starting.then(({ ended }) => ended).then(kill, kill);

  function failed(message: string, cause?: unknown): SallyportError {
    void kill();
    const error = new SallyportError('connector_unavailable', message, { cause });
    failure ??= { error, atMs: clock.now() };
    return failure.error;
  }

  async function connected() {
    const server = await starting.catch((error: unknown) => {
      throw error instanceof SallyportError ? failed(error.message) : error;
    });
    return server.connected.catch(({ cause }: Error) => {
      throw failed('It did not start.', cause);
    });
  }

  /** Once it has been given anything, its own words are never passed on, even in an error. */
  async function call(name: 'index' | 'search', input: Record<string, Json | undefined>) {
    const ask = await connected();
    const patience = { timeoutMs: timeoutSeconds * 1000 };
    const answer = await ask('tools/call', { name, arguments: input }, patience)
      .then((result) => toolAnswer.parse(result))
      .catch(() => undefined);
    if (answer && !answer.isError && !isEnded) return answer.structuredContent;
    throw failed(`Its ${name} tool failed, or took over ${timeoutSeconds} s.`);
  }

  async function index(documents: Span[], supply: Supply): Promise<void> {
    await connected();
    await supply.record(documents);
    for (const spans of batchesOf(documents)) {
      await call('index', { passages: await supply.passages(spans) });
    }
  }

  return {
    kill,

    /** The window searches at each key, which would start a broken retriever as often. */
    checkHasRested(): void {
      if (!failure || Math.abs(clock.now() - failure.atMs) >= RETRIEVER_LIMITS.restMs) return;
      throw failure.error;
    },

    /** Whether it knows nothing but these documents. */
    canServe(documents: Span[]): boolean {
      return !isEnded && documents.filter(({ source }) => given.has(source)).length === given.size;
    },

    /** Settles once it has been given all of these. That goes on if the caller stops waiting. */
    catchUp(documents: Span[], supply: Supply): Promise<unknown> {
      const added = documents.filter(({ source }) => !given.has(source));
      if (added.length === 0) return indexed;
      for (const { source } of added) given.add(source);
      indexed = indexed.then(() => index(added, supply));
      indexed.catch(kill);
      return indexed;
    },

    /** The items are a stranger's, and may be anything. */
    async search(input: { query: string; limit: number; source?: number }): Promise<unknown[]> {
      const { data } = found.safeParse(await call('search', input));
      if (data) return data.hits;
      throw new SallyportError('connector_unavailable', 'Its answer has no list of hits.');
    },
  };
}
