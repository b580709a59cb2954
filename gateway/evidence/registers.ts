import { SallyportError } from '../contract/errors.ts';
import type { Caller } from '../contract/handlers.ts';
import type { JsonObject } from '../contract/json.ts';
import { EVIDENCE_LIMITS } from '../contract/limits.ts';
import { canonicalJson } from '../formats/canonical-json.ts';
import { REGISTER_FORMAT } from '../formats/evidence-files.ts';
import { hmacKeyIdOf } from '../formats/keys.ts';
import { summariseSession } from '../formats/session-summary.ts';
import { findAttachments, type AttachmentChoice } from './attachments.ts';
import type { Checkpoints, Position } from './checkpoints.ts';
import { entryText } from './entry-text.ts';
import type { LedgerAccess } from './ledger-access.ts';
import { mapInBatches } from './map-in-batches.ts';
import { collectContext } from './register-context.ts';
import { signRegister } from './register-signatures.ts';
import { parseRow, storedEvents } from './stored-events.ts';
import { storedTree } from './stored-tree.ts';

/** A register whose count is logged. It ends where the log then ended. */
export interface ClosedRegister extends Position {
  session: string;
}

export type Registers = ReturnType<typeof createRegisters>;

const parseObject = (text: string) => JSON.parse(text) as JsonObject;

export function createRegisters(access: LedgerAccess, checkpoints: Checkpoints) {
  const { db, log, keys } = access;
  const events = storedEvents(db);
  const tree = storedTree(db);
  const selectFirst = db
    .prepare<[string], number>('SELECT span FROM session_events WHERE session = ? ORDER BY span')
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
    const sorted = positions.toSorted((a, b) => a - b);
    const gapBefore = (seq: number, index: number) =>
      tree.hashesCovering((sorted[index - 1] ?? -1) + 1, seq);
    return (await mapInBatches(sorted, gapBefore)).flat();
  }

  async function write(closed: ClosedRegister, caller: Caller, choice: AttachmentChoice = {}) {
    const { entries, context, summary } = await gather(closed, caller, choice);
    const { registerHmacKey } = keys();
    // In RFC 8785 order these come before and after `events`, whose entries are in that form already.
    const before = {
      checkpoint: checkpoints.noteAt(closed),
      context: context.map((row) => parseObject(entryText(row))),
    };
    const after = {
      format: REGISTER_FORMAT,
      hmacKeyId: hmacKeyIdOf(registerHmacKey),
      proof: await proofFor([...context, ...entries].map(({ seq }) => seq)),
      session: closed.session,
      summary: parseObject(canonicalJson(summary)),
      workspace: access.workspaceId,
    };
    const bytes = Buffer.concat([
      Buffer.from(`${canonicalJson(before).slice(0, -1)},"events":[`),
      ...(await mapInBatches(entries, ({ text }, index) => Buffer.from(index ? `,${text}` : text))),
      Buffer.from(`],${canonicalJson(after).slice(1)}`),
    ]);
    const signatures = await signRegister(bytes, closed.signingKey, registerHmacKey);
    return {
      asLine: () => [
        Buffer.from('{"register":'),
        bytes,
        Buffer.from(`,"signatures":${canonicalJson(signatures)}}\n`),
      ],
      async asValue() {
        const events = await mapInBatches(entries, ({ text }) => parseObject(text));
        return { register: { ...after, ...before, events }, signatures };
      },
    };
  }

  return { obstacleTo, close, write };
}
