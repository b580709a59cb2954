import { SallyportError } from '../contract/errors.ts';
import { EVIDENCE_LIMITS } from '../contract/limits.ts';

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export function notEvidence(reason: string): SallyportError {
  const message = `This is not a Sallyport register, log export or bundle. ${reason}`;
  return new SallyportError('unreadable_file', message);
}

/** A stranger's bytes as lines, a batch for each chunk. A byte order mark and each CR are dropped. */
export async function* linesIn(chunks: Chunks): AsyncGenerator<string[]> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  let unfinished = '';

  function decode(chunk?: Uint8Array): string {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw notEvidence('It is not UTF-8 text. If a tool saved it as UTF-16, save it as UTF-8.');
    }
  }

  for await (const chunk of chunks) {
    const lines = decode(chunk).split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    checkLength(unfinished.length);
    yield lines.map((line) => (line.endsWith('\r') ? line.slice(0, -1) : line));
  }
  yield [unfinished + decode()];
}

export function checkLength(characters: number): void {
  if (characters <= EVIDENCE_LIMITS.documentBytes) return;
  const limit = `${EVIDENCE_LIMITS.documentBytes / 2 ** 20} MB`;
  throw new SallyportError('too_large', `A register, or a line of a log, may be up to ${limit}.`);
}
