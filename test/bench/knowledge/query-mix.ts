const is = (property: string, op: string, value: unknown) => ({ property, op, value });
const JOINED = 'orders o JOIN customers c USING (CustomerId)';

/** Each query, and the statements that a person would write for the same rows and the same total. */
export const QUERY_MIX = [
  {
    name: 'look-up by key',
    query: { type: 'Orders', where: [is('OrderId', 'eq', 77_777)] },
    sql: ['SELECT * FROM orders WHERE OrderId = 77777'],
  },
  {
    name: "one customer's orders",
    query: {
      type: 'Orders',
      select: ['OrderId', 'Price', 'Customers.Company'],
      where: [is('CustomerId', 'eq', 42)],
    },
    sql: [`SELECT OrderId, Price, Company FROM ${JOINED} WHERE o.CustomerId = 42 ORDER BY o.rowid`],
  },
  {
    name: 'filter',
    query: { type: 'Orders', where: [is('Status', 'eq', 'returned'), is('Units', 'gt', 45)] },
    sql: [
      `SELECT * FROM orders WHERE Status = 'returned' AND Units > 45 LIMIT 100`,
      `SELECT count(*) FROM orders WHERE Status = 'returned' AND Units > 45`,
    ],
  },
  {
    name: 'top ten',
    query: { type: 'Orders', sort: [{ by: 'Freight', direction: 'desc' }], limit: 10 },
    sql: ['SELECT * FROM orders ORDER BY Freight DESC, rowid LIMIT 10'],
  },
  {
    name: 'filter through a link',
    query: {
      type: 'Orders',
      select: ['OrderId'],
      where: [is('Customers.Company', 'starts_with', 'oak elm 1')],
      limit: 10_000,
    },
    sql: [`SELECT OrderId FROM ${JOINED} WHERE Company LIKE 'oak elm 1%' ORDER BY OrderId`],
  },
  {
    name: 'no linked object',
    query: {
      type: 'Customers',
      aggregate: [{ fn: 'count' }],
      where: [{ link: 'Orders', has: 'none', where: [is('Units', 'gt', 40)] }],
    },
    sql: [
      `SELECT count(*) FROM customers c
       WHERE NOT EXISTS (SELECT 1 FROM orders o WHERE o.CustomerId = c.CustomerId AND Units > 40)`,
    ],
  },
  {
    name: 'group by month',
    query: {
      type: 'Orders',
      groupBy: [{ property: 'Placed', by: 'month' }],
      aggregate: [{ fn: 'sum', property: 'Price * Units' }],
    },
    sql: ['SELECT substr(Placed, 1, 7), sum(Price * Units) FROM orders GROUP BY 1'],
  },
  {
    name: 'group through a link',
    query: {
      type: 'Orders',
      groupBy: ['Customers.Country'],
      aggregate: [{ fn: 'sum', property: 'Freight' }, { fn: 'count' }],
    },
    sql: [
      'SELECT Country, sum(Freight), count(*) FROM orders LEFT JOIN customers USING (CustomerId) GROUP BY 1',
    ],
  },
];
