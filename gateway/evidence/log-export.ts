import { existsSync } from 'node:fs';
import { SallyportError } from '../contract/errors.ts';
import type { Caller } from '../contract/handlers.ts';
import { EVIDENCE_LIMITS } from '../contract/limits.ts';
import { canonicalJson } from '../formats/canonical-json.ts';
import { signWith } from '../formats/crypto.node.ts';
import {
  BUNDLE_FORMAT,
  LOG_FORMAT,
  withExtra,
  type ExportHeader,
} from '../formats/evidence-files.ts';
import { sealStatement } from '../formats/statements.ts';
import { findAttachments } from './attachments.ts';
import type { Checkpoints } from './checkpoints.ts';
import { entryText, leafText } from './entry-text.ts';
import { writeExportFile } from './export-file.ts';
import type { LedgerAccess } from './ledger-access.ts';
import { findPeriod, type Period } from './period.ts';
import type { ClosedRegister, Registers } from './registers.ts';
import { parseRow, storedEvents } from './stored-events.ts';
import { storedTree } from './stored-tree.ts';

interface Contents {
  header: Omit<ExportHeader, 'checkpoint' | 'to'> & { to?: number };
  registers?: ClosedRegister[];
  withoutRegister?: string[];
  manifests?: boolean;
}

export function createLogExport(
  access: LedgerAccess,
  checkpoints: Checkpoints,
  registers: Registers,
) {
  const { db, log, commit } = access;
  const events = storedEvents(db);
  const selectNotes = db
    .prepare<[number, number], [number, string]>(
      'SELECT size - 1, note FROM audit_checkpoints WHERE size > ? AND size <= ?',
    )
    .raw();

  async function compose(caller: Caller, contents: Contents) {
    const { size, signingKey, note } = await checkpoints.signNow();
    const header = { ...contents.header, to: contents.header.to ?? size, checkpoint: note };
    const registerAfter = new Map(contents.registers?.map((closed) => [closed.size - 1, closed]));
    const attachments = findAttachments(access, caller.user, { manifests: true });
    const seal = { lasting: 0, extras: '', withoutRegister: contents.withoutRegister ?? [] };
    let manifests = 0;

    async function* lines() {
      yield `${JSON.stringify(header)}\n`;
      for await (const rows of events.batches(0, size)) {
        const noteAfter = new Map(selectNotes.all(rows[0]?.seq ?? 0, (rows.at(-1)?.seq ?? 0) + 1));
        let text = '';
        for (const row of rows) {
          const { seq } = row;
          const inRange = seq >= header.from && seq < header.to;
          const named = inRange && contents.manifests && parseRow(row);
          const attached = named ? await attachments.of(named, row) : undefined;
          text += `${inRange || row.lasting ? entryText(row, attached) : leafText(row)}\n`;
          if (row.lasting) seal.lasting += 1;
          if (attached?.manifest) {
            manifests += 1;
            seal.extras = withExtra(seal.extras, 'manifest', seq);
          }
          const checkpoint = noteAfter.get(seq);
          if (checkpoint) {
            text += `${canonicalJson({ checkpoint })}\n`;
            seal.extras = withExtra(seal.extras, 'checkpoint', seq, checkpoint);
          }
          const closed = registerAfter.get(seq);
          if (closed) {
            yield text;
            yield* (await registers.write(closed, caller)).asLine();
            text = '';
            seal.extras = withExtra(seal.extras, 'register', seq);
          }
        }
        yield text;
      }
      const signature = signWith(signingKey, sealStatement(header, seal));
      yield `${canonicalJson({ seal, signature })}\n`;
    }

    return { lines, header, size, manifests: () => manifests };
  }

  async function write(path: string, caller: Caller, contents: Contents) {
    const { lines, header, size, manifests } = await compose(caller, contents);
    await writeExportFile(path, lines());
    const head = storedTree(db).headAt(size);
    const event = { type: 'log.exported', from: header.from, to: header.to, head } as const;
    await commit(() => log.append({ event, actor: caller.actor, action: caller.actionId }));
    return { path, size, manifests: manifests() };
  }

  function refuseToReplace(path: string): void {
    if (!existsSync(path)) return;
    const reason = 'An earlier export may be the only copy of its events';
    throw new SallyportError('conflict', `${path} exists. ${reason}, so choose a new name.`);
  }

  const wholeLog = (): Contents => ({
    header: { format: LOG_FORMAT, from: events.prunedBefore() },
  });

  async function exportLog(path: string, caller: Caller) {
    refuseToReplace(path);
    return { path, events: (await write(path, caller, wholeLog())).size };
  }

  /** For a check on the spot. Nobody keeps it, so it is no export, and retention must not count it. */
  async function* logText(caller: Caller) {
    yield* (await compose(caller, wholeLog())).lines();
  }

  async function exportBundle(path: string, caller: Caller, period: Period, manifests?: boolean) {
    refuseToReplace(path);
    const { from, to, sessions } = await findPeriod(events, period, log.mark());
    const withoutRegister: string[] = [];
    const closed: ClosedRegister[] = [];
    for (let next = 0; next < sessions.length; next += EVIDENCE_LIMITS.exportBatch) {
      const batch = sessions.slice(next, next + EVIDENCE_LIMITS.exportBatch);
      const possible = batch.filter((session) => !registers.obstacleTo(session));
      withoutRegister.push(...batch.filter((session) => !possible.includes(session)));
      closed.push(...(await commit(() => possible.map((id) => registers.close(id, caller)))));
    }
    const header = { format: BUNDLE_FORMAT, from, to, period } as const;
    const contents = { header, registers: closed, withoutRegister, manifests };
    const written = await write(path, caller, contents);
    const counts = { events: to - from, registers: closed.length, manifests: written.manifests };
    return { path, ...counts, withoutRegister };
  }

  return { logText, exportLog, exportBundle };
}
