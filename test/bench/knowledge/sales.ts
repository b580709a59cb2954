import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs';
import path from 'node:path';

const COUNTRIES = ['Austria', 'Brazil', 'Canada', 'Denmark', 'Egypt', 'France', 'Ghana', 'India'];
const STATUSES = ['open', 'packed', 'shipped', 'returned'];
const WORDS = ['alder', 'birch', 'cedar', 'elm', 'fir', 'hazel', 'larch', 'maple', 'oak', 'pine'];

/** Park and Miller's generator, so that every run has the same data. */
function seeded(seed: number) {
  return (below: number) => (seed = (seed * 48_271) % 2_147_483_647) % below;
}

function writeCsv(file: string, header: string, rows: number, line: (id: number) => unknown[]) {
  const descriptor = openSync(file, 'w');
  writeSync(descriptor, `${header}\n`);
  for (let start = 1; start <= rows; start += 10_000) {
    const length = Math.min(10_000, rows - start + 1);
    writeSync(
      descriptor,
      Array.from({ length }, (_, at) => `${line(start + at).join()}\n`).join(''),
    );
  }
  closeSync(descriptor);
  return file;
}

/** Orders, and a twentieth as many customers. */
export function writeSales(folder: string, orderCount: number) {
  mkdirSync(folder, { recursive: true });
  const random = seeded(7);
  const pick = (list: string[]) => list[random(list.length)];
  const customerCount = orderCount / 20;
  const customers = writeCsv(
    path.join(folder, 'Customers.csv'),
    'CustomerId,Company,Country',
    customerCount,
    (id) => [id, `${pick(WORDS)} ${pick(WORDS)} ${id}`, pick(COUNTRIES)],
  );
  const header = 'OrderId,CustomerId,Placed,Status,Item,Price,Units,Freight';
  const orders = writeCsv(path.join(folder, 'Orders.csv'), header, orderCount, (id) => [
    id,
    1 + random(customerCount),
    new Date(Date.UTC(2022, 0, 1 + random(1095))).toISOString().slice(0, 10),
    pick(STATUSES),
    `"${pick(WORDS)} plank, ${1 + random(300)} cm"`,
    (random(10_000) / 100).toFixed(2),
    1 + random(50),
    random(10) ? (random(50_000) / 100).toFixed(2) : '',
  ]);
  return { customers, orders };
}
