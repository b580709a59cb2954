import { setImmediate as yieldToOthers } from 'node:timers/promises';
import type { ActionStatus, Step } from '../contract/action.ts';
import { catalog } from '../contract/catalog.ts';
import { SallyportError } from '../contract/errors.ts';
import type { Handlers } from '../contract/handlers.ts';
import { GATE_LIMITS } from '../contract/limits.ts';
import type { Tier } from '../contract/operation.ts';
import type { inquiryOperations } from '../contract/operations/evidence.ts';
import type { LedgerAccess } from './ledger-access.ts';
import { parseRow, storedEvents } from './stored-events.ts';

interface Exposure {
  id: string;
  owner: string;
  seq: number;
  firstShownAt: string;
}

interface Write {
  position: number;
  id: string;
  status: ActionStatus;
  operation: string;
  tier: Tier;
  createdMs: number;
  steps: string;
  description: string | null;
}

type RecallHandlers = Pick<Handlers<typeof inquiryOperations>, 'recall.sources' | 'recall.get'>;

function canUndo({ status, steps }: Write): boolean {
  const isReversible = ({ operation }: Step) => catalog.get(operation)?.reversible;
  return status === 'executed' && (JSON.parse(steps) as Step[]).every(isReversible);
}

export function recallHandlers({ db }: LedgerAccess): RecallHandlers {
  const events = storedEvents(db);
  const selectSources = db.prepare<[], { kb: string; source: string; sessions: number }>(
    `SELECT kb, name AS source, count(DISTINCT session) AS sessions FROM audit_exposures
     GROUP BY kb, name ORDER BY kb, name`,
  );
  // A name may have stood for several sources in turn, and a source may have had several names.
  const selectExposures = db.prepare<{ kb: string; source: string }, Exposure>(
    `SELECT shown.session AS id, users.name AS owner, min(shown.seq) AS seq, shown.at AS firstShownAt
     FROM audit_exposures AS shown
       JOIN sessions ON sessions.id = shown.session JOIN users ON users.id = sessions.owner
     WHERE shown.kb = @kb
       AND shown.source IN (SELECT source FROM audit_exposures WHERE kb = @kb AND name = @source)
     GROUP BY shown.session ORDER BY seq DESC`,
  );
  const selectWrites = db.prepare<[string], Write>(
    `SELECT position, id, status, record ->> 'operation' AS operation, record ->> 'tier' AS tier,
       record ->> 'createdMs' AS createdMs, record ->> '$.frozen.steps' AS steps,
       manifest ->> 'description' AS description
     FROM actions WHERE session = ? AND steps IS NOT NULL
       AND status NOT IN ('denied', 'rejected', 'expired', 'cancelled', 'failed')
     ORDER BY position`,
  );

  /** The log's order decides what came after, for as long as retention leaves it. */
  async function writesAfter({ id, seq, firstShownAt }: Exposure): Promise<Write[]> {
    const writes = selectWrites.all(id);
    if (writes.length === 0) return [];
    const prunedBefore = events.prunedBefore();
    const calledAt = new Map<string | undefined, number>();
    for await (const rows of events.batches(prunedBefore, Number.MAX_SAFE_INTEGER, id)) {
      for (const row of rows) {
        const event = parseRow(row)?.event;
        if (event?.type === 'call' && event.kind !== 'read') calledAt.set(event.action, event.seq);
      }
    }
    return writes.filter((write) => {
      const called = calledAt.get(write.id);
      if (called !== undefined) return called > seq;
      return seq < prunedBefore && write.createdMs >= Date.parse(firstShownAt);
    });
  }

  return {
    'recall.sources': () => ({ sources: selectSources.all() }),

    async 'recall.get'(input) {
      const found: { exposure: Exposure; writes: Write[] }[] = [];
      for (const exposure of selectExposures.all(input)) {
        found.push({ exposure, writes: await writesAfter(exposure) });
        await yieldToOthers();
      }
      // An empty answer would let a misspelt name pass for a source that nobody saw.
      if (found.length === 0) {
        const name = `"${input.source}" in "${input.kb}"`;
        const message = `No session was shown a source named ${name}. recall.sources lists those that were shown.`;
        throw new SallyportError('not_found', message);
      }
      const undoable = found.flatMap(({ writes }) => writes.filter(canUndo));
      const planned = undoable
        .sort((a, b) => b.position - a.position)
        .slice(0, GATE_LIMITS.planSteps);
      const steps = planned.map(({ id }) => ({ operation: 'action.undo', input: { id } }));
      const sessions = found.map(({ exposure: { seq, ...session }, writes }) => ({
        ...session,
        ...(seq < events.prunedBefore() && { partlyExpired: true }),
        changes: writes.map((write) => {
          const { id, operation, status, tier, description } = write;
          const inPlan = planned.includes(write);
          return { id, operation, status, tier, inPlan, ...(description && { description }) };
        }),
      }));
      const beyondPlan = undoable.length - planned.length;
      return { sessions, beyondPlan, ...(steps.length > 0 && { plan: { steps } }) };
    },
  };
}
