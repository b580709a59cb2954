import { readdirSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { DAY_MS, SAVED_LIMITS } from '../../../gateway/contract/limits.ts';
import { dueMonitors, runMonitor } from '../../../gateway/knowledge/monitors/run-monitor.ts';
import { Shelf } from '../../../gateway/knowledge/store/shelf.ts';
import { movableClock, openTestWorkspace } from '../../support/workspace.ts';
import { on } from '../shop.ts';
import { alerted, alertsOf, enable, LOW, setStock, STOCK } from './stock.ts';

async function open(files = STOCK, options = {}) {
  const clock = movableClock();
  const workspace = await openTestWorkspace({ clock, ...options });
  onTestFinished(() => workspace.close());
  const kb = on(workspace, (await workspace.run('kb.create', { name: 'stores' })).kb);
  for (const [name, content] of Object.entries(files)) {
    await kb.run('source.import', { path: workspace.file(name, content) });
  }
  const directory = path.join(workspace.home, 'knowledge');
  function storedAlerts() {
    const db = new Database(
      path.join(
        directory,
        readdirSync(directory).find((file) => file.endsWith('.db')),
      ),
    );
    const count = db.prepare('SELECT count(*) FROM alert').pluck().get();
    db.close();
    return count;
  }
  return { workspace, kb, clock, directory, storedAlerts };
}

/** The gateway hears of no sign-in, so its monitors fall behind as they would in a crash. */
const asleep = {
  wrapKnowledge: (knowledge) => ({ ...knowledge, monitors: { ...knowledge.monitors, start() {} } }),
};
const awake = { wrapKnowledge: undefined };

function dayFromNow(days) {
  const date = new Date();
  date.setDate(date.getDate() + days);
  return date.toLocaleDateString('sv');
}

test('changes that it missed catch up after the first sign-in, once, however often it restarts', async () => {
  const { workspace, kb, storedAlerts } = await open(STOCK, asleep);
  await enable(kb, 'Low', LOW);
  await kb.correct(setStock(2, 1));
  const head = 'PartId,Part,Stock,Reorder,Email,Religion';
  const file = workspace.file('more.csv', `${head}\n4,tape,0,2,,\n`);
  await kb.run('source.import', { path: file, into: 'Parts', mode: 'append' });
  await kb.correct(setStock(2, 50), { kind: 'rename_type', type: 'Parts', to: 'Goods' });
  await kb.run('source.withdraw', { source: 'more.csv' });

  await workspace.restart({ ...awake, signIn: false });
  await sleep(4 * SAVED_LIMITS.gatherMs);
  expect(storedAlerts()).toBe(0);
  await workspace.restart(awake);
  await expect.poll(storedAlerts, { timeout: 20_000 }).toBe(2);
  await workspace.restart(awake);
  expect(await alerted(kb)).toEqual(['glue', 'tape']);
});

test('a run that dies before it commits is made again, and one that committed is not', async () => {
  const { workspace, kb, directory, storedAlerts } = await open(STOCK, asleep);
  await enable(kb, 'Low', LOW);
  await kb.correct(setStock(2, 1), setStock(3, 1));
  await workspace.gateway.close();

  const shelf = new Shelf(directory);
  const { db } = shelf.open('stores');
  const runAll = () => {
    for (let due; (due = dueMonitors(shelf, Date.now())[0]);) runMonitor(shelf, due);
  };
  db.exec(
    `CREATE TEMP TRIGGER die AFTER INSERT ON alert WHEN new.id = 2 BEGIN SELECT raise(FAIL, 'died'); END`,
  );
  expect(runAll).toThrow('died');
  expect(storedAlerts()).toBe(0);
  db.exec('DROP TRIGGER die');
  runAll();
  expect(storedAlerts()).toBe(2);
  shelf.close();
  await workspace.open(awake);
  expect(await alerted(kb)).toEqual(['glue', 'saws']);
});

test('a long write puts a run off, and is not taken for a fault of the monitor', async () => {
  const { workspace, kb, directory } = await open(STOCK, asleep);
  await enable(kb, 'Low', LOW);
  await kb.correct(setStock(2, 1));
  const shelf = new Shelf(directory);
  shelf.open('stores').db.exec('BEGIN IMMEDIATE');
  await workspace.restart(awake);
  expect(await alertsOf(kb)).toEqual([]);
  shelf.close();
  expect(await alertsOf(kb)).toMatchObject([{ cause: 'match' }]);
});

test('it runs on its schedule, and catches up on each day that it missed', async () => {
  const rows = [1, 2, 3, 4, 9].map((days) => `${days},${dayFromNow(days)}`);
  const { workspace, kb, clock } = await open({ 'Jobs.csv': ['Job,Due', ...rows].join('\n') });
  const where = [{ property: 'Due', op: 'eq', relative: { amount: 0, unit: 'day' } }];
  await enable(kb, 'Due today', { type: 'Jobs', where });
  await enable(kb, 'Weekly', { type: 'Jobs', where }, { everyMinutes: 7 * 24 * 60 });
  const tomorrowNoon = new Date(`${dayFromNow(1)}T12:00`).getTime();
  clock.move(tomorrowNoon - clock.now());
  await workspace.restart();
  expect(await alerted(kb, 'Job')).toEqual([1]);

  await workspace.gateway.close();
  clock.move(3 * DAY_MS + 60_000);
  await workspace.open();
  const alerts = await alertsOf(kb);
  expect(alerts.map(({ at }) => new Date(at).toLocaleDateString('sv'))).toEqual(
    [1, 2, 3, 4].map(dayFromNow),
  );
  expect(await alerted(kb, 'Job')).toEqual([1, 2, 3, 4]);
});

test('nothing runs during the emergency stop, and it catches up when that is lifted', async () => {
  const { workspace, kb, storedAlerts } = await open(STOCK, asleep);
  await enable(kb, 'Low', LOW);
  await kb.correct(setStock(2, 1));
  await workspace.run('emergency.stop');
  await workspace.restart(awake);
  expect(await alertsOf(kb)).toEqual([]);
  await workspace.run('emergency.lift');
  await expect.poll(storedAlerts, { timeout: 20_000 }).toBe(1);
});
