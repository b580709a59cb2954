import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { detect } from 'chardet';
import { unreadable } from './refusal.ts';

const CHUNK_BYTES = 128 * 1024;
const ASCII_LIMIT = 0x80;

export interface TextFile {
  /** Says which encoding was assumed, if that was a guess. */
  notes: string[];
  chunks(): AsyncGenerator<{ text: string; fractionDone: number }>;
}

type Chunks = AsyncIterable<Buffer> | Buffer[];

/** The first stretch of the file that is not UTF-8, which may lie far from the top. */
async function findForeignBytes(chunks: Chunks): Promise<Buffer | undefined> {
  let carried: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = carried.length ? Buffer.concat([carried, chunk]) : chunk;
    const end = bytes.findLastIndex((byte) => byte < ASCII_LIMIT || byte >= 0xc0);
    if (end < 0 || !isUtf8(bytes.subarray(0, end))) return bytes;
    carried = bytes.subarray(end);
  }
  return isUtf8(carried) ? undefined : carried;
}

function createDecoder(encoding: string) {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch (error) {
    const cause = `The encoding ${encoding} is not one that can be read. Save the file as UTF-8.`;
    throw unreadable(cause, error);
  }
}

export async function openTextFile(path: string, chosenEncoding?: string): Promise<TextFile> {
  const { size } = await stat(path);
  // A folder may hold thousands of small files, and opening a stream costs more than reading one.
  const whole = size <= CHUNK_BYTES ? [await readFile(path)] : undefined;
  const readChunks = (): Chunks => whole ?? createReadStream(path, { highWaterMark: CHUNK_BYTES });
  const foreign = chosenEncoding ? undefined : await findForeignBytes(readChunks());
  const { encoding } = createDecoder(chosenEncoding ?? (foreign && detect(foreign)) ?? 'utf-8');
  const guessed = foreign && !encoding.startsWith('utf-');

  async function* chunks() {
    const decoder = createDecoder(encoding);
    function decode(bytes?: Buffer): string {
      try {
        return decoder.decode(bytes, { stream: bytes !== undefined });
      } catch (error) {
        const cause = `Part of the file is not valid ${encoding}. Choose its encoding, or save it as UTF-8.`;
        throw unreadable(cause, error);
      }
    }
    let doneBytes = 0;
    for await (const bytes of readChunks()) {
      const text = decode(bytes);
      if (doneBytes === 0 && /^[^\0]{0,8}\0[^\0]?\0/.test(text)) {
        throw unreadable('The file does not hold text. If it is UTF-16, choose that encoding.');
      }
      doneBytes += bytes.length;
      yield { text, fractionDone: doneBytes / size };
    }
    decode();
  }

  const note = `The file is not UTF-8, and was read as ${encoding}. If letters look wrong, choose its encoding.`;
  return { notes: guessed ? [note] : [], chunks };
}

export async function readWholeText(file: TextFile): Promise<string> {
  let whole = '';
  for await (const { text } of file.chunks()) whole += text;
  return whole;
}

/** Makes text that looks the same be the same, so that it groups, joins and is found. */
export function normalizeText(text: string): string {
  if (!/[\u0300-\uffff\0\u00a0]/.test(text)) return text;
  return text.normalize('NFC').replaceAll('\u00a0', ' ').replaceAll('\0', '');
}
