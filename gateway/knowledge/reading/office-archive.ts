import { fromBufferPromise } from 'yauzl';
import { READING_LIMITS } from '../../contract/limits.ts';
import { damaged, ENCRYPTED, megabytes, tooLarge, unreadable } from './refusal.ts';

/** Office wraps a file that has a password in the container of its older formats. */
const COMPOUND_FILE = Buffer.from('d0cf11e0a1b11ae1', 'hex');
const ENCRYPTED_STREAM = Buffer.from('EncryptedPackage', 'utf16le');

export interface OfficeArchive {
  has(part: string): boolean;
  /** Unpacks an XML part bit by bit, and stops if it is larger than the archive declares. */
  chunks(part: string): AsyncGenerator<{ text: string; fractionDone: number }>;
}

async function listEntries(bytes: Buffer) {
  const zip = await fromBufferPromise(bytes);
  return { zip, entries: await Array.fromAsync(zip.eachEntry()) };
}

/** Opens an XLSX or DOCX file. `heldBytes` limits the XML other than sheets, which are streamed. */
export async function openOfficeArchive(
  bytes: Buffer,
  kind: string,
  heldBytes: number,
): Promise<OfficeArchive> {
  if (bytes.subarray(0, COMPOUND_FILE.length).equals(COMPOUND_FILE)) {
    const isEncrypted = bytes.includes(ENCRYPTED_STREAM);
    throw unreadable(
      isEncrypted ? ENCRYPTED : `The file is in Office's older format. Save it as ${kind}.`,
    );
  }
  const { zip, entries } = await listEntries(bytes).catch((error: unknown) => {
    throw damaged(kind, error);
  });
  for (const [parts, limitBytes] of [
    [/^(?!xl\/(?:worksheets|pivotCache)\/).*\.(?:xml|rels)$/i, heldBytes],
    [/\.xml$/i, READING_LIMITS.streamedBytes],
  ] as const) {
    const counted = entries.filter(({ fileName }) => parts.test(fileName));
    const sizeBytes = counted.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
    if (sizeBytes > limitBytes)
      throw tooLarge(`it unpacks to ${megabytes(sizeBytes)}`, megabytes(limitBytes));
  }

  const xmlEntries = entries.filter(({ fileName }) => /\.(?:xml|rels)$/i.test(fileName));
  const byName = new Map(xmlEntries.map((entry) => [entry.fileName.toLowerCase(), entry]));
  async function* chunks(part: string) {
    try {
      const entry = byName.get(part.toLowerCase());
      if (!entry) throw new Error(`It has no ${part}.`);
      const decoder = new TextDecoder();
      const stream: AsyncIterable<Buffer> = await zip.openReadStreamPromise(entry);
      let doneBytes = 0;
      for await (const piece of stream) {
        doneBytes += piece.length;
        const text = decoder.decode(piece, { stream: true });
        yield { text, fractionDone: doneBytes / entry.uncompressedSize };
      }
    } catch (error) {
      throw damaged(kind, error);
    }
  }
  return { has: (part) => byName.has(part.toLowerCase()), chunks };
}
