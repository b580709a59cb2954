import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { SallyportError } from '../contract/errors.ts';
import type { Caller } from '../contract/handlers.ts';
import type { JsonObject } from '../contract/json.ts';
import { EVIDENCE_LIMITS } from '../contract/limits.ts';
import { canonicalJson } from '../formats/canonical-json.ts';
import { hmacSha256 } from '../formats/crypto.node.ts';
import { REGISTER_FORMAT } from '../formats/evidence-files.ts';
import { fingerprintOf, hmacKeyIdOf } from '../formats/keys.ts';
import { summariseSession } from '../formats/session-summary.ts';
import { hmacStatement } from '../formats/statements.ts';
import { findAttachments, type AttachmentChoice } from './attachments.ts';
import type { Checkpoints, Position } from './checkpoints.ts';
import { entryText } from './entry-text.ts';
import { signInBase64, type LedgerAccess } from './ledger-access.ts';
import { collectContext } from './register-context.ts';
import { parseRow, storedEvents } from './stored-events.ts';
import { storedTree } from './stored-tree.ts';

/** A register whose count is logged. It ends where the log then ended. */
export interface ClosedRegister extends Position {
  session: string;
}

export type Registers = ReturnType<typeof createRegisters>;

/** An object in RFC 8785 form, from members that are in that form already. */
function joinMembers(members: Record<string, string>): string {
  const keys = Object.keys(members).sort();
  return `{${keys.map((key) => `"${key}":${members[key]}`).join(',')}}`;
}

export function createRegisters(access: LedgerAccess, checkpoints: Checkpoints) {
  const { db, log, keys } = access;
  const events = storedEvents(db);
  const tree = storedTree(db);
  const selectFirst = db
    .prepare<[string], number>('SELECT min(seq) FROM audit_events WHERE session = ?')
    .pluck();

  function obstacleTo(session: string): SallyportError | undefined {
    if ((selectFirst.get(session) ?? 0) < events.prunedBefore()) {
      const advice = 'They are in the log export that was made before.';
      return new SallyportError('expired', `Retention removed this session's events. ${advice}`);
    }
    if (log.countOf(session) < EVIDENCE_LIMITS.registerEvents) return undefined;
    return new SallyportError(
      'too_large',
      `A register holds up to ${EVIDENCE_LIMITS.registerEvents} events. Export the log instead.`,
    );
  }

  /** Inside a commit: logs the session's count, so that a dropped tail would show. */
  function close(session: string, { actor, actionId }: Caller): ClosedRegister {
    const event = { type: 'register.exported', events: log.countOf(session) } as const;
    log.append({ event, actor, session, action: actionId });
    return { session, ...checkpoints.position() };
  }

  async function gather(
    { session, size }: ClosedRegister,
    caller: Caller,
    choice: AttachmentChoice,
  ) {
    const attachments = findAttachments(access, caller.user, choice);
    const context = collectContext(events, size);
    const summary = summariseSession();
    const entries: { seq: number; text: string }[] = [];
    for await (const rows of events.batches(0, size, session)) {
      for (const row of rows) {
        const named = parseRow(row);
        if (!named) {
          const advice = 'Export the log and verify it to learn more.';
          throw new SallyportError('tampered', `Event ${row.seq} has lost its body. ${advice}`);
        }
        summary.add(named);
        context.notice(named.event);
        entries.push({ seq: row.seq, text: entryText(row, await attachments.of(named, row)) });
      }
    }
    attachments.checkAllFound();
    return { entries, context: context.rows(), summary: summary.result() };
  }

  async function proofFor(positions: number[]): Promise<string[]> {
    const proof: string[] = [];
    let next = 0;
    for (const [index, seq] of positions.sort((a, b) => a - b).entries()) {
      proof.push(...tree.hashesCovering(next, seq));
      next = seq + 1;
      if (index % 64 === 63) await yieldToOthers();
    }
    return proof;
  }

  function signaturesOver(text: string, { signer }: Position): JsonObject {
    const bytes = Buffer.from(text);
    const { registerHmacKey } = keys();
    const hmac = Buffer.from(hmacSha256(registerHmacKey, bytes)).toString('base64');
    const endorsement = signInBase64(signer, hmacStatement(hmac));
    return {
      hmacSha256: { keyId: hmacKeyIdOf(registerHmacKey), value: hmac, endorsement },
      ed25519: { keyId: fingerprintOf(signer.publicKey), value: signInBase64(signer, bytes) },
    };
  }

  /** The register file, in RFC 8785 form. */
  async function write(closed: ClosedRegister, caller: Caller, choice: AttachmentChoice = {}) {
    const { entries, context, summary } = await gather(closed, caller, choice);
    const register = joinMembers({
      format: canonicalJson(REGISTER_FORMAT),
      workspace: canonicalJson(access.workspaceId),
      session: canonicalJson(closed.session),
      hmacKeyId: canonicalJson(hmacKeyIdOf(keys().registerHmacKey)),
      checkpoint: canonicalJson(checkpoints.noteAt(closed)),
      context: `[${context.map((row) => entryText(row)).join(',')}]`,
      events: `[${entries.map(({ text }) => text).join(',')}]`,
      proof: canonicalJson(await proofFor([...context, ...entries].map(({ seq }) => seq))),
      summary: canonicalJson(summary),
    });
    return joinMembers({ register, signatures: canonicalJson(signaturesOver(register, closed)) });
  }

  return { obstacleTo, close, write };
}
