export const STOCK = {
  'Parts.csv': `PartId,Part,Stock,Reorder,Email,Religion
1,nails,3,10,ann@alder.example,quaker
2,glue,20,10,bo@birch.example,jain
3,saws,15,5,cy@cedar.example,none
`,
};

export const LOW = { type: 'Parts', where: [{ property: 'Stock', op: 'lt', other: 'Reorder' }] };
export const TOTAL = { type: 'Parts', aggregate: [{ fn: 'sum', property: 'Stock' }] };

export function setStock(PartId, value) {
  return { kind: 'fix_object', type: 'Parts', object: { PartId }, property: 'Stock', value };
}

export function enable(kb, name, query, more = {}) {
  return kb.run('monitor.save', { name, query, enabled: true, ...more });
}

/** Oldest first. */
export async function alertsOf(kb, more = {}) {
  return (await kb.run('monitor.alerts', more)).alerts.toReversed();
}

export async function alerted(kb, column = 'Part') {
  return (await alertsOf(kb)).map(({ values }) => values[column]);
}
