import path from 'node:path';
import { expect, test } from 'vitest';
import { useWorkspace } from '../shop.ts';
import { alerted } from './stock.ts';

const fixture = useWorkspace();

test('18 products are already below their reorder level, and the nineteenth alerts', async () => {
  const kb = await fixture.kb();
  await kb.run('source.import', {
    path: path.resolve('../shared/data/northwind/tables/Products.csv'),
  });
  const where = [{ property: 'UnitsInStock', op: 'lt', other: 'ReorderLevel' }];
  const card = await kb.card('monitor.save', {
    name: 'Reorder',
    query: { type: 'Products', where },
    enabled: true,
  });
  expect(card.manifest.description).toContain('18 objects already match');
  await fixture.approve(card);
  await kb.correct({
    kind: 'fix_object',
    type: 'Products',
    object: { ProductID: 1 },
    property: 'UnitsInStock',
    value: 2,
  });
  expect(await alerted(kb, 'ProductName')).toEqual(['Chai']);
  expect(await kb.run('monitor.check', { name: 'Reorder' })).toMatchObject({ matching: 19 });
});
