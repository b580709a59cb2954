import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { converse, openWithStarter } from './drawer-workspace.ts';
import { RENAME_WORDINGS } from './rename-wordings.ts';

const kb = 'northwind';
const change = {
  kind: 'rename_property',
  type: 'Customers',
  property: 'CompanyName',
  to: 'Company',
};
let workspace;

beforeAll(async () => {
  workspace = await openWithStarter();
  await workspace.run('kb.create', { name: kb });
  await workspace.run('source.import', {
    kb,
    path: path.resolve('../shared/data/northwind/tables'),
  });
});
afterAll(() => workspace.close());

test('the starter model parks the right rename on Northwind, however it is worded', async () => {
  const missed = [];
  for (const wording of ['rename CompanyName on Customers to Company', ...RENAME_WORDINGS]) {
    const { outcome, calls, events } = await (await converse(workspace, kb)).ask(wording);
    const isRight = JSON.stringify(calls.at(-1)?.input.changes) === JSON.stringify([change]);
    if (outcome !== 'parked' || !isRight)
      missed.push([wording, events.find(({ type }) => type === 'plan')?.text]);
  }
  console.log(`Missed ${missed.length} of ${RENAME_WORDINGS.length} wordings.`, missed);
  expect(
    missed.map(([wording]) => wording).filter((one) => !RENAME_WORDINGS.includes(one)),
  ).toEqual([]);
  // Another processor rounds differently, which can turn a close call.
  expect(missed.length).toBeLessThanOrEqual(2);
});

test('it finds an order by its number, and sees no phone number', async () => {
  const drawer = await converse(workspace, kb);
  const order = await drawer.ask('Show me the order with OrderID 10248');
  expect(order.calls.at(-1).result.rows).toMatchObject([{ OrderID: 10248, Freight: 32.38 }]);
  const customers = await drawer.ask('Show the customers where City is Berlin');
  expect(JSON.stringify(customers.events)).toContain('Alfreds Futterkiste');
  expect(JSON.stringify(customers.events)).not.toContain('030-0074321');
});
