import { createReadStream } from 'node:fs';
import { cannotRead } from '../contract/errors.ts';

/** Windows PowerShell's `>` writes UTF-16, with a byte order mark. */
function decode(bytes: Buffer): string {
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error('it is not UTF-8 text', { cause });
  }
}

/** Reads a short text file, or stdin for `-`. A byte order mark is dropped. */
export async function readTextFile(file: string, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let sizeBytes = 0;
  try {
    const stream: AsyncIterable<Buffer> = file === '-' ? process.stdin : createReadStream(file);
    for await (const chunk of stream) {
      sizeBytes += chunk.length;
      if (sizeBytes > maxBytes) throw new Error(`it is over ${maxBytes} bytes`);
      chunks.push(chunk);
    }
    return decode(Buffer.concat(chunks));
  } catch (cause) {
    throw cannotRead(file, cause);
  }
}
