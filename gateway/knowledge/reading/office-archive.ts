import { unzipSync } from 'fflate';
import { READING_LIMITS } from '../../contract/limits.ts';
import { damaged, ENCRYPTED, megabytes, tooLarge, unreadable } from './refusal.ts';

/** Office wraps a file that has a password in the container of its older formats. */
const COMPOUND_FILE = Buffer.from('d0cf11e0a1b11ae1', 'hex');
const ENCRYPTED_STREAM = Buffer.from('EncryptedPackage', 'utf16le');

/** Refuses an XLSX or DOCX file that cannot be opened, and unpacks the parts that are wanted. */
export function inspectOfficeArchive(bytes: Buffer, kind: string, wanted?: RegExp) {
  if (bytes.subarray(0, COMPOUND_FILE.length).equals(COMPOUND_FILE)) {
    throw unreadable(
      bytes.includes(ENCRYPTED_STREAM)
        ? ENCRYPTED
        : `The file is in Office's older format. Save it as ${kind}.`,
    );
  }
  let unpackedBytes = 0;
  let parts: Record<string, Uint8Array>;
  try {
    parts = unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (/\.(?:xml|rels)$/i.test(name)) unpackedBytes += originalSize;
        return unpackedBytes <= READING_LIMITS.unpackedBytes && (wanted?.test(name) ?? false);
      },
    });
  } catch (error) {
    throw damaged(kind, error);
  }
  if (unpackedBytes > READING_LIMITS.unpackedBytes) {
    throw tooLarge(
      `it unpacks to ${megabytes(unpackedBytes)}`,
      megabytes(READING_LIMITS.unpackedBytes),
    );
  }
  return Object.values(parts).map((part) => Buffer.from(part.buffer, part.byteOffset, part.length));
}
