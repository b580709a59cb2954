import type { Manifest } from '../contract/action.ts';
import { SallyportError } from '../contract/errors.ts';
import type { Person } from '../contract/handlers.ts';
import { canonicalJson } from '../formats/canonical-json.ts';
import { mayReadFiles } from '../formats/card-readers.ts';
import { sha256Hex } from '../formats/crypto.node.ts';
import type { NamedEvent } from '../formats/evidence-files.ts';
import { nameIn, releaseIn } from '../formats/exposure.ts';
import type { LedgerAccess } from './ledger-access.ts';
import { saltFor } from './salts.ts';
import type { EventRow } from './stored-events.ts';

/** Each in RFC 8785 form. */
export interface Attached {
  manifest?: string;
  released?: string;
}

export interface AttachmentChoice {
  manifests?: boolean | string[];
  passages?: boolean | number[];
}

function chooser<Key>(choice: boolean | Key[] | undefined) {
  const chosen = new Set(Array.isArray(choice) ? choice : []);
  return { wants: (key: Key) => choice === true || chosen.has(key), missing: new Set(chosen) };
}

/** Attachments hold content, so the exporter gets only what their reader groups let them read. */
export function findAttachments(access: LedgerAccess, exporter: Person, choice: AttachmentChoice) {
  const manifests = chooser(choice.manifests);
  const passages = chooser(choice.passages);
  const selectCard = access.db.prepare<[string], { kb: string | null; manifest: string }>(
    'SELECT kb, manifest FROM actions WHERE id = ? AND manifest IS NOT NULL',
  );
  const selectPassages = access.db
    .prepare<[number], string>('SELECT released FROM audit_passages WHERE seq = ?')
    .pluck();

  async function mayRead(kb: string | null | undefined, sources: number[]): Promise<boolean> {
    if (!kb || sources.length === 0) return true;
    // When the labels cannot be read, nobody is known to be allowed.
    const forbidden = await access.forbiddenSources(exporter, kb).catch(() => sources);
    return !sources.some((source) => forbidden.includes(source));
  }

  async function manifestOf({ event }: NamedEvent): Promise<string | undefined> {
    if (event.type !== 'action.parked' && event.type !== 'action.preapproved') return undefined;
    const { action = '' } = event;
    const card = manifests.wants(action) ? selectCard.get(action) : undefined;
    if (!card) return undefined;
    const manifest = JSON.parse(card.manifest) as Manifest;
    const text = canonicalJson(manifest);
    // A purge scrubs values out of cards, which are then no longer what was signed.
    if (sha256Hex(text) !== event.digest) return undefined;
    if (!mayReadFiles(manifest, exporter.groups)) return undefined;
    if (!(await mayRead(card.kb, manifest.preview.touches.sources))) return undefined;
    manifests.missing.delete(action);
    return text;
  }

  async function releasedOf({ event, names }: NamedEvent, row: EventRow) {
    const sources = releaseIn(event)?.sources;
    const value = sources && passages.wants(event.seq) && selectPassages.get(event.seq);
    if (!value || !(await mayRead(nameIn(names, 'kb'), sources))) return undefined;
    passages.missing.delete(event.seq);
    const salt = saltFor('released', event.commitments ?? {}, row.salts ?? '');
    return `{"salt":"${salt}","value":${value}}`;
  }

  return {
    async of(named: NamedEvent, row: EventRow): Promise<Attached> {
      return { manifest: await manifestOf(named), released: await releasedOf(named, row) };
    },
    checkAllFound(): void {
      const missing = [
        ...[...manifests.missing].map((action) => `the card of ${action}`),
        ...[...passages.missing].map((seq) => `the passages of event ${seq}`),
      ];
      if (missing.length === 0) return;
      throw new SallyportError(
        'not_found',
        `Cannot attach ${missing.slice(0, 5).join(', ')}. Choose only what belongs to this ` +
          'session, has not expired or been purged, and is open to your reader groups.',
      );
    },
  };
}
