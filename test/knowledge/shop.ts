import path from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { openTestWorkspace } from '../support/workspace.ts';
import { link, on, rename } from './calls.ts';

export { link, on, rename };

export const SHOP = {
  'Customers.csv': `Id,Name,Country,Email,Religion
1,Alder  Ltd,UK,ann@alder.example,none
2,Birch GmbH,Germany,bo@birch.example,quaker
3,Cedar SA,France,cy@cedar.example,jain
4,Alder Limited,,al@alder.example,none
`,
  'Orders.csv': `OrderId,Customer,Placed,Freight,Code
10,1,2024-01-15,10.5,7
11,1,2024-02-01,20.25,8
12,2,2024-02-20,5,x9
13,4,2025-03-02,,10
`,
  'Lines.csv': `Order,Item,Price,Units
10,nails,2.5,4
10,glue,4,1
11,nails,2.5,10
12,saw,30,1
`,
};

export const SHOP_LINKS = [
  { kind: 'set_key', type: 'Customers', properties: ['Id'] },
  { kind: 'set_key', type: 'Orders', properties: ['OrderId'] },
  link('Orders', 'Customer', 'Customers', 'Id'),
  link('Lines', 'Order', 'Orders', 'OrderId'),
];

/** One real workspace for a test file, in which each test makes knowledgebases of its own. */
export function useWorkspace(options = {}) {
  let made = 0;
  const fixture = {
    workspace: undefined,
    folder(files) {
      const name = `folder-${made++}`;
      for (const [file, content] of Object.entries(files))
        fixture.workspace.file(`${name}/${file}`, content);
      return path.join(fixture.workspace.folder, 'files', name);
    },
    file: (name, content) => path.join(fixture.folder({ [name]: content }), name),
    async kb(files = {}, changes = []) {
      const { kb } = await fixture.workspace.run('kb.create', { name: `kb ${made++}` });
      const calls = on(fixture.workspace, kb);
      if (Object.keys(files).length > 0)
        await calls.run('source.import', { path: fixture.folder(files) });
      if (changes.length > 0) await calls.correct(...changes);
      return calls;
    },
    shop: () => fixture.kb(SHOP, SHOP_LINKS),
    agent: async ({ kb }, owner) => on(await fixture.workspace.agent(kb, {}, owner), kb),
    /** Approves a card and returns the finished action. */
    approve: (card) => fixture.workspace.approve(card),
    undo: ({ id }) => fixture.workspace.run('action.undo', { id }),
  };
  beforeAll(async () => void (fixture.workspace = await openTestWorkspace(options)));
  afterAll(() => fixture.workspace.close());
  return fixture;
}
