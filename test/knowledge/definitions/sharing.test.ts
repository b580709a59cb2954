import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { enable } from '../monitors/stock.ts';
import { rename, SHOP, useWorkspace } from '../shop.ts';

const fixture = useWorkspace();
const newPath = () => path.join(fixture.folder({ keep: '' }), 'shop.json');
const VALUE = {
  type: 'Lines',
  groupBy: ['Sales.Customers.Company'],
  aggregate: [{ fn: 'sum', property: 'Value' }],
};

async function exported() {
  const kb = await fixture.shop();
  await kb.correct(
    rename('Customers', 'Name', 'Company'),
    {
      kind: 'replace_text',
      type: 'Customers',
      property: 'Company',
      find: 'Ltd',
      replacement: 'Limited',
    },
    { kind: 'trim_values', type: 'Customers', property: 'Company' },
    {
      kind: 'map_values',
      type: 'Customers',
      property: 'Country',
      mapping: [{ from: null, to: 'Unknown' }],
    },
    {
      kind: 'split_property',
      type: 'Customers',
      property: 'Company',
      separator: ' ',
      into: ['Tree', 'Legal form'],
    },
    { kind: 'hide_property', type: 'Customers', property: 'Tree' },
    { kind: 'retype_property', type: 'Orders', property: 'Code', to: 'integer' },
    { kind: 'retype_property', type: 'Lines', property: 'Units', to: 'number' },
    { kind: 'derive_property', type: 'Lines', name: 'Value', formula: 'Price * Units' },
    { kind: 'describe_type', type: 'Lines', description: 'What was sold' },
    { kind: 'rename_type', type: 'Orders', to: 'Sales' },
  );
  await enable(kb, 'Big', VALUE, { threshold: { op: 'gt', value: 1 } });
  await kb.run('dashboard.save', {
    name: 'D',
    tiles: [{ title: 'T', kind: 'bar', query: VALUE }],
    published: true,
  });
  await kb.run('workflow.save', {
    name: 'W',
    steps: [{ operation: 'branch.create', input: { name: 'b' } }],
  });
  const file = newPath();
  await kb.run('definitions.export', { path: file });
  return { kb, file };
}

const shapeOf = async (kb) => {
  const { types, links } = await kb.run('ontology.get', { includeHidden: true });
  return { types, links, rows: await Promise.all(types.map(({ name }) => kb.query(name))) };
};

test('the same files and the definitions give the same knowledgebase, with nothing switched on', async () => {
  const { kb, file } = await exported();
  const other = await fixture.kb(SHOP);
  const plain = await shapeOf(other);
  const card = await other.card('definitions.import', { path: file });
  expect(card).toMatchObject({
    tier: 3,
    manifest: { preview: { touches: { monitors: ['Big'] } } },
  });
  // The bytes that were approved are the bytes that are imported.
  const text = readFileSync(file);
  writeFileSync(file, '{}');
  const done = await fixture.approve(card);
  expect(done.result).toMatchObject({ monitors: 1, dashboards: 1, workflows: 1, skipped: 0 });
  expect(await shapeOf(other)).toEqual(await shapeOf(kb));
  expect((await other.run('monitor.list')).monitors).toMatchObject([
    { query: VALUE, enabled: false },
  ]);
  expect((await other.run('dashboard.list')).dashboards).toMatchObject([{ published: false }]);

  writeFileSync(file, text);
  await expect(other.run('definitions.import', { path: file })).rejects.toThrow('here already');
  await fixture.undo(done);
  expect(await shapeOf(other)).toEqual(plain);
  expect((await other.run('workflow.list')).workflows).toEqual([]);
});

test('the file holds no rows or fixes, and says what it left out', async () => {
  const kb = await fixture.shop();
  await kb.correct({
    kind: 'fix_object',
    type: 'Customers',
    object: { Id: 2 },
    property: 'Name',
    value: 'Birke AG',
  });
  const file = newPath();
  expect((await kb.run('definitions.export', { path: file })).leftOut).toEqual([
    '1 fix or merge on Customers',
  ]);
  expect(readFileSync(file, 'utf8')).not.toMatch(/Birke|Birch|nails/);
  await expect(kb.run('definitions.export', { path: file })).rejects.toThrow(
    'a file of that name already',
  );
});

test('tables under other names are found by their columns, and what does not fit is named', async () => {
  const { file } = await exported();
  const other = await fixture.kb({
    'clients 2025.csv': `${SHOP['Customers.csv']}4,Twin,UK,,\n`,
    'Orders.csv': 'OrderId,Customer\n1,1\n',
  });
  await other.run('workflow.save', {
    name: 'W',
    steps: [{ operation: 'branch.create', input: { name: 'mine' } }],
  });
  const card = await other.card('definitions.import', { path: file });
  const warnings = card.manifest.warnings.join('\n');
  expect(warnings).toContain('The type Lines is left out. Import the table "Lines" first.');
  expect(warnings).toContain('Sales.Freight is left out. The table here has no column "Freight".');
  expect(warnings).toContain('The key of Customers is left out.');
  expect(warnings).toContain('The monitor "Big" is left out.');
  expect(warnings).toContain('The workflow "W" is left out. A different one here has that name.');
  await fixture.approve(card);
  expect(await other.column('Sales', 'Customers.Company')).toEqual(['Alder Limited']);
});

test('a file that is not definitions is refused with its cause', async () => {
  const kb = await fixture.shop();
  const load = (content) => kb.run('definitions.import', { path: fixture.file('d.json', content) });
  await expect(load('Id,Name')).rejects.toThrow('d.json is not valid JSON');
  await expect(load('[1]')).rejects.toThrow('d.json is not in the format');
  await expect(load('{"format": "sallyport-definitions-1", "types": 1}')).rejects.toThrow('types');
  await expect(kb.run('definitions.import', { path: newPath() })).rejects.toThrow(
    'shop.json cannot be read',
  );
});
