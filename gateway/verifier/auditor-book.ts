import { signerFromSeed } from '#crypto';
import { base64 } from '@scure/base';
import { z } from 'zod';
import { parseInput, SallyportError } from '../contract/errors.ts';
import { count, digest, id, instant } from '../contract/names.ts';
import { cosign, parseCheckpoint } from '../formats/checkpoint.ts';
import { hash } from '../formats/evidence-files.ts';
import { fingerprintOf } from '../formats/keys.ts';
import { KEY_TYPE, noteKeyId } from '../formats/signed-note.ts';
import { parseStrictJson } from '../formats/strict-json.ts';
import type { Report } from './report.ts';

const BOOK_FORMAT = 'sallyport.auditor-book.v1';

const witnessed = z.strictObject({
  size: count,
  root: hash,
  at: instant,
  /** The checkpoint, with the auditor's cosignature. */
  note: z.string(),
  /** An accepted restore left it behind. */
  abandoned: z.literal(true).optional(),
});

const workstation = z.strictObject({
  workspace: id,
  label: z.string(),
  keys: z.array(
    z.strictObject({
      fingerprint: digest,
      retiredAt: count.optional(),
      signed: z.array(hash).optional(),
    }),
  ),
  checkpoints: z.array(witnessed),
  /** The leaf hashes of the restores that were accepted. */
  forks: z.array(hash),
});
export type Workstation = z.infer<typeof workstation>;

const auditorBook = z.strictObject({
  format: z.literal(BOOK_FORMAT),
  /** The auditor's own Ed25519 key, for cosigning: 32 secret bytes. */
  seed: hash,
  workstations: z.array(workstation),
});

/** What an auditor keeps between visits: the keys they confirmed and the checkpoints they saw. */
export type AuditorBook = z.infer<typeof auditorBook>;

export function emptyBook(): AuditorBook {
  const seed = base64.encode(crypto.getRandomValues(new Uint8Array(32)));
  return { format: BOOK_FORMAT, seed, workstations: [] };
}

export function parseBook(text: string, subject: string): AuditorBook {
  return parseInput(
    auditorBook,
    parseStrictJson(text, subject),
    `${subject}, as an auditor's book,`,
  );
}

export function workstationIn(book: AuditorBook | undefined, workspace: string) {
  return book?.workstations.find((known) => known.workspace === workspace);
}

export function lastWitnessed(known: Workstation | undefined) {
  return known?.checkpoints.findLast(({ abandoned }) => !abandoned);
}

function witnessOf({ seed }: AuditorBook) {
  const signer = signerFromSeed(base64.decode(seed));
  return { signer, name: `sallyport-auditor/${fingerprintOf(signer.publicKey).slice(0, 16)}` };
}

/** The key that checks this book's cosignatures, in the form of https://c2sp.org/signed-note. */
export function witnessKeyOf(book: AuditorBook): string {
  const { name, signer } = witnessOf(book);
  const typed = Uint8Array.of(KEY_TYPE.cosignature, ...base64.decode(signer.publicKey));
  return `${name}+${noteKeyId(name, KEY_TYPE.cosignature, signer.publicKey)}+${base64.encode(typed)}`;
}

/** Keeps a verified file's keys and, for a log or a bundle, cosigns and keeps its checkpoint. */
export function recordInBook(book: AuditorBook, report: Report, nowMs: number, label?: string) {
  const { workspace, keys = [], forks = [] } = report;
  const checkpoint = parseCheckpoint(report.checkpoint ?? '');
  const byKey = report.checks.some(({ name }) => name === 'key');
  if (!report.verified || !byKey || !workspace || !checkpoint) {
    throw new SallyportError(
      'conflict',
      'Only a register, log or bundle that is verified by its key can be recorded.',
    );
  }
  const before = workstationIn(book, workspace);
  const known: Workstation = structuredClone(
    before ?? { workspace, label: workspace, keys: [], checkpoints: [], forks: [] },
  );
  if (label) known.label = label;
  for (const key of keys) {
    const kept = known.keys.find(({ fingerprint }) => fingerprint === key.fingerprint);
    if (!kept) known.keys.push(key);
    else {
      kept.retiredAt ??= key.retiredAt;
      if (key.signed) kept.signed = [...new Set([...(kept.signed ?? []), ...key.signed])];
    }
  }

  const { size, root } = checkpoint;
  if (report.kind !== 'register' && !known.checkpoints.some((seen) => seen.root === root)) {
    const fresh = forks.filter(({ leaf }) => !known.forks.includes(leaf));
    const forkedAt = fresh[0]?.seq ?? Infinity;
    for (const seen of known.checkpoints) if (seen.size > forkedAt) seen.abandoned = true;
    known.forks.push(...fresh.map(({ leaf }) => leaf));
    const { name, signer } = witnessOf(book);
    const note = cosign(checkpoint, name, signer, nowMs);
    known.checkpoints.push({ size, root, at: new Date(nowMs).toISOString(), note });
  }
  return { ...book, workstations: [...book.workstations.filter((one) => one !== before), known] };
}
