import { sha256Hex } from '#crypto';
import type { AuditEvent } from '../contract/event.ts';
import { commitmentTo } from '../formats/commitment.ts';
import type { Entry } from '../formats/evidence-files.ts';
import { isLasting } from '../formats/lasting-events.ts';
import { hashLeaf } from '../formats/merkle.ts';
import { failAt } from './checks.ts';
import type { ShownEvent } from './report.ts';
import { canonical, shapedEvent } from './shapes.ts';

function checkNames(event: AuditEvent, namesText?: string, salt?: string): void {
  const committed = event.commitments?.names;
  if (namesText === undefined && salt === undefined && committed === undefined) return;
  if (namesText === undefined || salt === undefined) {
    failAt('events', event.seq, 'has lost the names that were kept beside it, or their salt.');
  }
  if (commitmentTo(salt, namesText) !== committed) {
    failAt('events', event.seq, 'comes with names that are not those it committed to.');
  }
}

function checkAttachments(event: AuditEvent, { manifest, released }: Entry): void {
  if (manifest && sha256Hex(canonical(manifest)) !== ('digest' in event && event.digest)) {
    failAt('events', event.seq, 'comes with a card that is not the one it froze.');
  }
  if (!released) return;
  if (commitmentTo(released.salt, canonical(released.value)) !== event.commitments?.released) {
    failAt('events', event.seq, 'comes with passages that are not those it released.');
  }
}

/** Checks an entry against its own leaf hash, and all that is beside it against the event. */
export function openEntry(entry: Entry, seq: number, integrityOnly = false): ShownEvent {
  const { leaf, names, salt, manifest, released } = entry;
  if (!entry.event) failAt('complete', seq, 'has lost its body.');
  const found = hashLeaf(canonical(entry.event));
  if (found !== leaf) {
    failAt('events', seq, `was changed: its hash is ${found}, and should be ${leaf}.`);
  }
  const event = shapedEvent(entry.event, seq);
  if (!integrityOnly || isLasting(event.type)) checkNames(event, names && canonical(names), salt);
  checkAttachments(event, entry);
  return { event, names, manifest, released: released?.value };
}
