import { createReadStream } from 'node:fs';
import { SallyportError, toErrorBody } from '../../contract/errors.ts';
import { EVIDENCE_LIMITS } from '../../contract/limits.ts';
import { parseBook, type AuditorBook } from '../../verifier/auditor-book.ts';
import {
  parseFingerprint,
  parseHmacKey,
  parsePublicKeys,
  type Trust,
} from '../../verifier/trust.ts';
import { verifyEvidence } from '../../verifier/verify.ts';
import { readTextFile } from './text-file.ts';

export interface TrustOptions {
  key?: string;
  hmacKey?: string;
  fingerprint?: string;
  acceptFork?: boolean;
}

const CHUNK_BYTES = 256 * 1024;

const readShortFile = (file: string) => readTextFile(file, EVIDENCE_LIMITS.bookBytes);

export async function readBook(file: string): Promise<AuditorBook> {
  return parseBook(await readShortFile(file), file);
}

export async function readTrust(options: TrustOptions, book?: AuditorBook): Promise<Trust> {
  const { key, hmacKey, fingerprint, acceptFork } = options;
  const keys = key === undefined ? [] : parsePublicKeys(await readShortFile(key), key);
  if (fingerprint !== undefined) keys.push(parseFingerprint(fingerprint));
  const trust: Trust = { keys, book, acceptForks: acceptFork };
  if (hmacKey !== undefined) {
    trust.hmacKey = parseHmacKey(await readShortFile(hmacKey), hmacKey);
  }
  return trust;
}

async function* chunksOf(file: string): AsyncGenerator<Uint8Array> {
  try {
    yield* file === '-' ? process.stdin : createReadStream(file, { highWaterMark: CHUNK_BYTES });
  } catch (cause) {
    const message = `Cannot read ${file}: ${toErrorBody(cause).message}`;
    throw new SallyportError('unreadable_file', message, { cause });
  }
}

export function verifyFile(file: string, trust: Trust, options?: { integrityOnly?: boolean }) {
  return verifyEvidence(chunksOf(file), trust, options);
}
