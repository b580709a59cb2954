import { createHash } from 'node:crypto';
import Database from 'better-sqlite3';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createAuditLog } from '../../gateway/evidence/audit-log.ts';
import { EVIDENCE_SCHEMA } from '../../gateway/evidence/schema.ts';
import { selectRange } from '../../gateway/evidence/stored-events.ts';

const sha256 = (...parts) => createHash('sha256').update(Buffer.concat(parts)).digest();

/** RFC 6962, section 2.1, as it is written. */
function slowRoot(bodies) {
  if (bodies.length === 0) return sha256();
  if (bodies.length === 1) return sha256(Buffer.of(0), Buffer.from(bodies[0]));
  const split = 2 ** Math.ceil(Math.log2(bodies.length) - 1);
  return sha256(Buffer.of(1), slowRoot(bodies.slice(0, split)), slowRoot(bodies.slice(split)));
}

function openLog() {
  const db = new Database(':memory:');
  db.exec(EVIDENCE_SCHEMA);
  return { db, log: createAuditLog(db, () => 5000) };
}

const draft = (session?) => ({ event: { type: 'user.signed_in' }, actor: 'usr_1', session });

test('the tree and the counters follow appends, rollbacks and restarts', async () => {
  const group = fc.record({
    sessions: fc.array(fc.constantFrom('a', 'b', undefined), { maxLength: 50, size: 'max' }),
    end: fc.constantFrom('commit', 'rollback', 'restart'),
  });
  const property = fc.property(
    fc.array(group, { maxLength: 12 }),
    fc.nat(100),
    fc.nat(200),
    (groups, from, to) => {
      const opened = openLog();
      const { db } = opened;
      let { log } = opened;
      for (const { sessions, end } of groups) {
        const mark = log.mark();
        db.exec('BEGIN');
        for (const session of sessions) log.append(draft(session));
        db.exec(end === 'rollback' ? 'ROLLBACK' : 'COMMIT');
        if (end === 'rollback') log.rewind(mark);
        if (end === 'restart') log = createAuditLog(db, () => 5000);
      }
      const bodies = db.prepare('SELECT body FROM audit_events ORDER BY seq').pluck().all();
      expect(log.head()).toEqual({
        size: bodies.length,
        root: slowRoot(bodies).toString('base64'),
      });
      expect(log.lastTimeMs()).toBe(bodies.length ? 5000 : 0);
      const events = bodies.map((body) => JSON.parse(body));
      expect(events.map(({ seq }) => seq)).toEqual([...events.keys()]);
      const ofA = events.filter(({ session }) => session === 'a');
      expect(ofA.map(({ n }) => n)).toEqual([...ofA.keys()]);
      const inRange = ofA.map(({ seq }) => seq).filter((seq) => seq >= from && seq < to);
      const found = (order) =>
        selectRange(db, 'true', order)({ session: 'a', from, to, limit: 20 }).map(({ seq }) => seq);
      expect(found('ASC')).toEqual(inRange.slice(0, 20));
      expect(found('DESC')).toEqual(inRange.toReversed().slice(0, 20));
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 60 });
});

test('an event holds no user text, and each commitment has its own salt', () => {
  const { db, log } = openLog();
  log.append({ ...draft(), names: { user: 'Zoë' }, contents: { input: { user: 'Zoë' } } });
  const { body, names, salts } = db.prepare('SELECT * FROM audit_events').get();
  const { commitments } = JSON.parse(body);
  expect(body).not.toContain('Zoë');
  expect(sha256(Buffer.from(salts.slice(0, 24) + names)).toString('base64')).toBe(
    commitments.names,
  );
  expect(commitments.input).not.toBe(commitments.names);
});

test('an append that fails leaves no trace in the tree', () => {
  const { db, log } = openLog();
  log.append(draft('a'));
  const before = log.head();
  db.pragma('query_only = ON');
  expect(() => log.append(draft('a'))).toThrow(/readonly/);
  expect(log.head()).toEqual(before);
  expect(log.countOf('a')).toBe(1);
});
