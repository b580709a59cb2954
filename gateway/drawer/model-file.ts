import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { SallyportError } from '../contract/errors.ts';

export interface ModelFile {
  name: string;
  /** One file, or the parts of a split one in order. */
  parts: [string, ...string[]];
  sizeBytes: number;
  /** Differs once any part has been written to or replaced. */
  stamp: string;
}

/** As llama.cpp's gguf-split names them. */
const SPLIT = /-\d{5}-of-(\d{5})(?=\.gguf$)/i;
const HASH_CHUNK_BYTES = 1 << 20;

function unreadable(message: string): SallyportError {
  return new SallyportError('unreadable_file', message);
}

async function checkPart(part: string) {
  const cannotRead = ({ code }: NodeJS.ErrnoException) => {
    throw unreadable(
      code === 'ENOENT' ? `There is no file ${part}.` : `${part} cannot be read (${code}).`,
    );
  };
  const stats = await stat(part, { bigint: true }).catch(cannotRead);
  if (!stats.isFile()) throw unreadable(`${part} is not a file. Choose a .gguf file.`);
  const magic = await buffer(createReadStream(part, { end: 3 })).catch(cannotRead);
  if (magic.toString() !== 'GGUF') {
    throw unreadable(`${part} is not a GGUF file. Choose a model that was saved as GGUF.`);
  }
  return stats;
}

export async function findModelFile(file: string): Promise<ModelFile> {
  const total = SPLIT.exec(file)?.[1];
  const part = (index: number) =>
    file.replace(SPLIT, `-${String(index + 1).padStart(5, '0')}-of-${total}`);
  const found: ModelFile = {
    name: path.basename(file.replace(SPLIT, '')).replace(/\.gguf$/i, ''),
    parts: [part(0)],
    sizeBytes: 0,
    stamp: '',
  };
  for (let index = 1; index < Number(total); index++) found.parts.push(part(index));
  for (const each of found.parts) {
    const { size, ino, mtimeNs, ctimeNs } = await checkPart(each);
    found.sizeBytes += Number(size);
    found.stamp += `${ino}:${size}:${mtimeNs}:${ctimeNs};`;
  }
  return found;
}

/** The SHA-256 of the parts, end to end. */
export async function hashModelFile({ parts }: ModelFile): Promise<string> {
  const hash = createHash('sha256');
  for (const part of parts) {
    const chunks = createReadStream(part, { highWaterMark: HASH_CHUNK_BYTES });
    for await (const chunk of chunks) hash.update(chunk as Buffer);
  }
  return hash.digest('hex');
}
