import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openGateway } from '../../gateway/app/gateway.ts';
import { createWorkspace, isWorkspace } from '../../gateway/app/workspace.ts';
import { migrate } from '../../gateway/formats/migrate.ts';
import { expectRefusal } from '../kernel/expectations.ts';
import { ADMIN, openTestWorkspace } from '../support/workspace.ts';

async function opened() {
  const workspace = await openTestWorkspace();
  onTestFinished(() => workspace.close());
  return workspace;
}

describe('a workspace', () => {
  test('has one owner at a time, and is private to its account', async () => {
    const { home, gateway } = await opened();
    expect(() => openGateway(home)).toThrow(/Another Sallyport is using/);
    await gateway.close();
    await openGateway(home).close();
    expect(statSync(home).mode & 0o077).toBe(0);
  });

  test('is never made over another, nor half made', async () => {
    const { home, folder, options, run } = await opened();
    await expectRefusal(createWorkspace(home, { admin: ADMIN }, options), 'conflict', /already/);
    expect((await run('user.current')).name).toBe(ADMIN.name);
    const other = path.join(folder, 'other');
    await expectRefusal(
      createWorkspace(other, { admin: { ...ADMIN, passphrase: 'short' } }),
      'invalid_input',
      /at least 8/,
    );
    await expectRefusal(
      createWorkspace(other, { admin: ADMIN, approver: ADMIN }, options),
      'conflict',
    );
    expect([isWorkspace(other), readdirSync(other)]).toEqual([false, ['owner.lock']]);
    expect(() => openGateway(other)).toThrow(/not a workspace/);
  });

  test('that is newer or damaged is refused, and left as it is', async () => {
    const { home, gateway, kernel } = await opened();
    const file = path.join(home, 'ledger.db');
    kernel.ledger.db.pragma('user_version = 99');
    await gateway.close();
    const before = readFileSync(file);
    expect(() => openGateway(home)).toThrow(/format 99/);
    expect(readFileSync(file).equals(before)).toBe(true);
    writeFileSync(
      file,
      'This is no database, but it is long enough to be taken for one.'.repeat(9),
    );
    expect(() => openGateway(home)).toThrow(/cannot be opened.*restore a backup/);
  });
});

test('migrations back up first, and run all or not at all', async () => {
  const { folder } = await opened();
  const db = new Database(path.join(folder, 'old.db'));
  onTestFinished(() => db.close());
  const copy = (version) => path.join(folder, `copy-${version}.db`);
  const backUp = (version) =>
    existsSync(copy(version)) || db.prepare('VACUUM INTO ?').run(copy(version));
  const steps = ['CREATE TABLE t (a); INSERT INTO t VALUES (1)', 'ALTER TABLE t ADD b DEFAULT 2'];
  const rows = (from) => from.prepare('SELECT * FROM t').all();

  migrate(db, steps.slice(0, 1), backUp);
  expect(existsSync(copy(0))).toBe(false);
  expect(() => migrate(db, [...steps, 'NOT SQL'], backUp)).toThrow();
  expect([rows(db), db.pragma('user_version', { simple: true })]).toEqual([[{ a: 1 }], 1]);
  migrate(db, steps, backUp);
  expect([rows(db), rows(new Database(copy(1)))]).toEqual([[{ a: 1, b: 2 }], [{ a: 1 }]]);
});
