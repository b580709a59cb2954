import { readSync } from 'node:fs';
import { cannotRead, toRefusal, type Refusal } from '../../../contract/errors.ts';
import { scanLines, type Piece, type ScanPlan } from '../../../verifier/scan-lines.ts';

const LINE_FEED = 10;
/** Small enough to stay in the processor's cache from being read to being hashed. */
const CHUNK_BYTES = 128 * 1024;

/** The lines that begin from byte `start` up to `end` of an open file. */
export interface Range {
  descriptor: number;
  start: number;
  end: number;
}

export interface Scanned {
  pieces: Piece[];
  /** Why the rest of the range could not be read. */
  refusal?: Refusal;
}

function readAt(descriptor: number, position: number, chunk: Buffer): Buffer {
  try {
    return chunk.subarray(0, readSync(descriptor, chunk, 0, chunk.length, position));
  } catch (cause) {
    throw cannotRead('the file', cause);
  }
}

/** The line feed before a line decides which range it is in. */
function* chunksIn({ descriptor, start, end }: Range): Generator<Uint8Array> {
  const chunk = Buffer.allocUnsafeSlow(CHUNK_BYTES);
  let hasBegun = start === 0;
  for (let position = Math.max(0, start - 1); hasBegun || position < end - 1;) {
    const bytes = readAt(descriptor, position, chunk);
    if (bytes.length === 0) return;
    const from: number = hasBegun ? 0 : bytes.indexOf(LINE_FEED) + 1;
    hasBegun ||= from > 0;
    const last = bytes.indexOf(LINE_FEED, Math.max(0, end - 1 - position));
    if (hasBegun) yield bytes.subarray(from, last < 0 ? undefined : last + 1);
    if (last >= 0) return;
    position += bytes.length;
  }
}

export async function scanRange(range: Range, plan: ScanPlan): Promise<Scanned> {
  const pieces: Piece[] = [];
  try {
    await scanLines(chunksIn(range), plan, (piece) => pieces.push(piece));
    return { pieces };
  } catch (error) {
    return { pieces, refusal: toRefusal(error) };
  }
}
