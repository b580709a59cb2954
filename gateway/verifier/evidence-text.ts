import { SallyportError } from '../contract/errors.ts';
import { EVIDENCE_LIMITS } from '../contract/limits.ts';

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Takes the bytes from `start` up to `end`. No string is made of a line that needs none. */
type LineReader = (bytes: Uint8Array, start: number, end: number) => void;

const LINE_FEED = 10;
const isBlank = (byte?: number) => byte === 13 || byte === 32 || byte === 9;
const OPENING_BYTES = 1024;

export function notEvidence(reason: string): SallyportError {
  const message = `This is not a Sallyport register, log export or bundle. ${reason}`;
  return new SallyportError('unreadable_file', message);
}

function createCollector() {
  let parts: Uint8Array[] = [];
  let sizeBytes = 0;
  return {
    sizeBytes: () => sizeBytes,
    add(part: Uint8Array): void {
      parts.push(part);
      sizeBytes += part.length;
      if (sizeBytes <= EVIDENCE_LIMITS.documentBytes) return;
      const limit = `${EVIDENCE_LIMITS.documentBytes / 2 ** 20} MB`;
      throw new SallyportError(
        'too_large',
        `A register, or a line of a log, may be up to ${limit}.`,
      );
    },
    take(): Uint8Array {
      const whole = new Uint8Array(sizeBytes);
      let offset = 0;
      for (const part of parts) {
        whole.set(part, offset);
        offset += part.length;
      }
      parts = [];
      sizeBytes = 0;
      return whole;
    },
  };
}

/** Lets `read` see how a stranger's file opens, and then read all of it. */
export async function withOpening<T>(
  chunks: Chunks,
  read: (opening: string, all: Chunks) => Promise<T>,
): Promise<T> {
  const source = (async function* () {
    yield* chunks;
  })();
  try {
    const collector = createCollector();
    while (collector.sizeBytes() < OPENING_BYTES) {
      const next = await source.next();
      if (next.done) break;
      collector.add(next.value);
    }
    const head = collector.take();
    const all = (async function* () {
      yield head;
      yield* source;
    })();
    return await read(new TextDecoder().decode(head.subarray(0, OPENING_BYTES)).trimStart(), all);
  } finally {
    await source.return();
  }
}

export async function readWhole(chunks: Chunks): Promise<Uint8Array> {
  const collector = createCollector();
  for await (const chunk of chunks) collector.add(chunk);
  return collector.take();
}

/** Skips blank lines, and takes CRLF as it takes LF. */
export async function forEachLine(chunks: Chunks, read: LineReader): Promise<void> {
  const unfinished = createCollector();

  function pass(bytes: Uint8Array, start = 0, lineEnd = bytes.length): void {
    let end = lineEnd;
    while (end > start && isBlank(bytes[end - 1])) end -= 1;
    if (end > start) read(bytes, start, end);
  }

  for await (const chunk of chunks) {
    let start = 0;
    for (let end; (end = chunk.indexOf(LINE_FEED, start)) >= 0; start = end + 1) {
      if (start > 0) pass(chunk, start, end);
      else {
        unfinished.add(chunk.subarray(0, end));
        pass(unfinished.take());
      }
    }
    // A copy, as the chunk's memory may be used again.
    unfinished.add(new Uint8Array(chunk.subarray(start)));
  }
  pass(unfinished.take());
}
