import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { cannotRead } from '../../contract/errors.ts';
import { EVIDENCE_LIMITS } from '../../contract/limits.ts';
import { parseBook, type AuditorBook } from '../../verifier/auditor-book.ts';
import {
  parseFingerprint,
  parseHmacKey,
  parsePublicKeys,
  type Trust,
} from '../../verifier/trust.ts';
import { verifyEvidence } from '../../verifier/verify.ts';
import { readTextFile } from '../../app/text-file.ts';
import { scanInThreads } from './scan/scan-in-threads.ts';

export interface TrustOptions {
  key?: string;
  hmacKey?: string;
  fingerprint?: string;
  acceptFork?: boolean;
}

const CHUNK_BYTES = 256 * 1024;
/** A shorter file is done before another thread has started. */
const SHARED_FROM_BYTES = 32 * 2 ** 20;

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
    throw cannotRead(file, cause);
  }
}

export async function verifyFile(
  file: string,
  trust: Trust,
  options?: { integrityOnly?: boolean },
) {
  // Why a file cannot be read is said when it is read.
  const found = file === '-' ? undefined : await stat(file).catch(() => undefined);
  const scan = found && found.size >= SHARED_FROM_BYTES ? scanInThreads(file) : undefined;
  return verifyEvidence(chunksOf(file), trust, { integrityOnly: options?.integrityOnly, scan });
}
