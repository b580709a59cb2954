import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { link, useWorkspace } from './shop.ts';
import { slowQuery } from './slow-query.ts';

const fixture = useWorkspace();
const DATA = path.resolve(import.meta.dirname, '../../../shared/data');

/** Imports a sample, checks its row counts, and sets its published keys and the given links. */
async function open(name, links) {
  const truth = JSON.parse(readFileSync(path.join(DATA, name, 'truth.json'), 'utf8'));
  const kb = await fixture.kb();
  const { sources } = await kb.run('source.import', { path: path.join(DATA, name, 'tables') });
  expect(Object.fromEntries(sources.map(({ name, rows }) => [name, rows]))).toEqual(
    Object.fromEntries(Object.values(truth.tables).map(({ file, rows }) => [file, rows])),
  );
  const keys = Object.values(truth.tables).map(({ file, primaryKey }) => ({
    kind: 'set_key',
    type: path.parse(file).name,
    properties: primaryKey,
  }));
  await kb.correct(...keys, ...links.map((ends) => link(...ends)));
  return kb;
}

describe('Northwind', () => {
  let kb;
  beforeAll(async () => {
    kb = await open('northwind', [
      ['Orders', 'CustomerID', 'Customers', 'CustomerID'],
      ['OrderDetails', 'OrderID', 'Orders', 'OrderID'],
      ['OrderDetails', 'ProductID', 'Products', 'ProductID'],
    ]);
  });
  const one = async (type, fn, property, more) =>
    (await kb.query(type, { aggregate: [{ fn, property, as: 'n' }], ...more })).rows[0].n;

  test('total freight is 64,942.69 by every way', async () => {
    expect(await one('Orders', 'sum', 'Freight')).toBe(64942.69);
    expect(await one('OrderDetails', 'sum', 'Orders.Freight')).toBe(64942.69);
    expect(await one('Products', 'sum', 'OrderDetails.Orders.Freight')).toBe(64942.69);
    expect(
      await one('Orders', 'sum', 'Freight', {
        where: [{ property: 'OrderDetails.Quantity', op: 'gt', value: 0 }],
      }),
    ).toBe(64942.69);
  });

  test('18 products are below their reorder level, and two customers never ordered', async () => {
    expect(
      (
        await kb.query('Products', {
          where: [{ property: 'UnitsInStock', op: 'lt', other: 'ReorderLevel' }],
        })
      ).total,
    ).toBe(18);
    expect(
      await kb.column('Customers', 'CustomerID', { where: [{ link: 'Orders', has: 'none' }] }),
    ).toEqual(['FISSA', 'PARIS']);
  });

  test('revenue, and orders by year', async () => {
    expect(await one('OrderDetails', 'sum', 'UnitPrice * Quantity * (1 - Discount)')).toBeCloseTo(
      1265793.04,
      2,
    );
    const { rows } = await kb.query('Orders', {
      groupBy: [{ property: 'OrderDate', by: 'year', as: 'year' }],
    });
    expect(rows).toEqual([
      { year: 1996, count: 152 },
      { year: 1997, count: 408 },
      { year: 1998, count: 270 },
    ]);
  });

  test('a name resolves to its object', async () => {
    const { matches } = await kb.run('ontology.resolve', { text: 'around the horn' });
    expect(matches[0]).toMatchObject({ type: 'Customers', key: 'CustomerID = AROUT' });
  });
});

test('Chinook agrees with the slow evaluator', async () => {
  const ends = [
    ['Invoice', 'CustomerId', 'Customer', 'CustomerId'],
    ['InvoiceLine', 'InvoiceId', 'Invoice', 'InvoiceId'],
    ['InvoiceLine', 'TrackId', 'Track', 'TrackId'],
    ['Track', 'AlbumId', 'Album', 'AlbumId'],
    ['Album', 'ArtistId', 'Artist', 'ArtistId'],
  ];
  const kb = await open('chinook', ends);
  const model = { tables: {}, links: {} };
  for (const [from, near, to, far] of ends) {
    model.links[`${from}.${to}`] = { type: to, near, far };
    model.links[`${to}.${from}`] = { type: from, near: far, far: near };
    for (const type of [from, to])
      model.tables[type] ??= (await kb.query(type, { limit: 10_000 })).rows;
  }
  const rounded = (rows) =>
    rows
      .map((row) =>
        JSON.stringify(row, (_, value) => (typeof value === 'number' ? value.toFixed(6) : value)),
      )
      .sort();
  const queries = [
    {
      type: 'InvoiceLine',
      groupBy: ['Track.MediaTypeId'],
      aggregate: [
        { fn: 'sum', property: 'Invoice.Total', as: 'invoiced' },
        { fn: 'sum', property: 'UnitPrice * Quantity', as: 'sold' },
      ],
    },
    {
      type: 'Customer',
      groupBy: ['SupportRepId'],
      where: [{ property: 'Invoice.Total', op: 'gt', value: 10 }],
      aggregate: [
        { fn: 'count', as: 'customers' },
        { fn: 'avg', property: 'Invoice.InvoiceLine.Track.Milliseconds', as: 'length' },
      ],
    },
    { type: 'Artist', select: ['Name'], where: [{ link: 'Album.Track.InvoiceLine', has: 'none' }] },
    {
      type: 'Album',
      select: ['Title', 'Artist.Name'],
      where: [{ property: 'Track.Name', op: 'contains', value: 'CORAÇÃO' }],
    },
  ];
  for (const query of queries) {
    const { rows } = await kb.query(query.type, { ...query, limit: 10_000 });
    expect(rows.length).toBeGreaterThan(1);
    expect(rounded(rows)).toEqual(rounded(slowQuery(model, query)));
  }
});
