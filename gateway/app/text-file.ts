import { createReadStream } from 'node:fs';
import { cannotRead } from '../contract/errors.ts';

/** Reads a short UTF-8 file, or stdin for `-`. A byte order mark is dropped. */
export async function readTextFile(file: string, maxBytes: number): Promise<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  const chunks: Buffer[] = [];
  let sizeBytes = 0;
  try {
    const stream: AsyncIterable<Buffer> = file === '-' ? process.stdin : createReadStream(file);
    for await (const chunk of stream) {
      sizeBytes += chunk.length;
      if (sizeBytes > maxBytes) throw new Error(`it is over ${maxBytes} bytes`);
      chunks.push(chunk);
    }
    return decoder.decode(Buffer.concat(chunks));
  } catch (cause) {
    throw cannotRead(`${file} as UTF-8 text`, cause);
  }
}
